//! Changes one row of a sheet, and leaves its title, comments, separator and other columns as the owner had them.

use understudy_problem::{Problem, Source};

use super::{FORMULA_MARKS, Layout, Record, find_header};

/// The text with these cells in the row that starts on a line, or in a new last row. A missing column is added.
pub fn with_cells(
    source: &Source,
    layout: &Layout,
    line: Option<usize>,
    cells: &[(&str, &str)],
) -> Result<String, Problem> {
    let (header, records) = find_header(source, layout)?;
    let old = line.map(|line| row_on(source, &records, line)).transpose()?;
    let (mut headings, mut row) = (header.cells.clone(), old.map(|it| it.cells.clone()).unwrap_or_default());
    for &(column, text) in cells {
        let place = headings.iter().position(|heading| layout.column(heading) == Some(column)).unwrap_or_else(|| {
            headings.push(column.to_owned());
            headings.len() - 1
        });
        row.resize(row.len().max(headings.len()), String::new());
        text.clone_into(&mut row[place]);
    }
    let mut lines: Vec<String> = source.text.trim_end_matches('\u{1a}').lines().map(str::to_owned).collect();
    let place = old.map_or(lines.len()..lines.len(), lines_of);
    lines.splice(place, [written(&row, header.separator)]);
    if headings != header.cells {
        lines.splice(lines_of(&header), [written(&headings, header.separator)]);
    }
    Ok(lines.join("\n") + "\n")
}

/// The text without the row that starts on a line.
pub fn without_row(source: &Source, layout: &Layout, line: usize) -> Result<String, Problem> {
    let mut lines: Vec<&str> = source.text.lines().collect();
    lines.drain(lines_of(row_on(source, &find_header(source, layout)?.1, line)?));
    Ok(lines.join("\n") + "\n")
}

fn row_on<'a>(source: &Source, records: &'a [Record], line: usize) -> Result<&'a Record, Problem> {
    let found = records.iter().find(|record| record.line == line);
    found.ok_or_else(|| source.problem(line, "no row starts on this line", "open the sheet again"))
}

fn lines_of(record: &Record) -> std::ops::Range<usize> {
    record.line - 1..record.last_line
}

fn written(cells: &[String], separator: u8) -> String {
    let is_formula = |cell: &str| cell.starts_with(FORMULA_MARKS) && cell.replace(',', ".").parse::<f64>().is_err();
    let as_text = |cell: &String| if is_formula(cell) { format!("'{cell}") } else { cell.clone() };
    let mut csv = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    // Writing to memory cannot fail.
    drop(csv.write_record(cells.iter().map(as_text)));
    String::from_utf8_lossy(&csv.into_inner().unwrap_or_default()).trim_end_matches('\n').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    const LAYOUT: Layout = Layout { columns: &["name", "aliases"], lists: &[] };

    #[test]
    fn only_the_row_changes_and_a_formula_stays_text() {
        let sheet = Source::new("menu.csv", "Our list\nName;#mine\n\n\"tea\nfor two\";x\n# cold\ncola;y");
        let changed = with_cells(&sheet, &LAYOUT, Some(4), &[("aliases", "=a;b")]).unwrap();
        assert_eq!(changed, "Our list\nName;#mine;aliases\n\n\"tea\nfor two\";x;\"'=a;b\"\n# cold\ncola;y\n");
        let rows = crate::rows(&Source::new("menu.csv", changed), &LAYOUT, &mut Default::default()).unwrap();
        assert_eq!(rows[0].cell("aliases"), "=a;b");
        assert_eq!(without_row(&sheet, &LAYOUT, 4).unwrap(), "Our list\nName;#mine\n\n# cold\ncola;y\n");
        assert!(with_cells(&sheet, &LAYOUT, None, &[("name", "bun")]).unwrap().ends_with("cola;y\nbun;\n"));
        assert!(without_row(&sheet, &LAYOUT, 5).is_err());
    }
}
