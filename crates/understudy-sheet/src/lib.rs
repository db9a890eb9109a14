//! Finds the table in a file as a spreadsheet saves it: its separator, its header and its rows.

mod edit;
mod workbook;

pub use edit::{with_cells, without_row};
use understudy_problem::{Problem, Problems, Source};
pub use workbook::{BadWorkbook, is_workbook, tabs};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
const FORMULA_MARKS: [char; 4] = ['=', '+', '-', '@'];
/// No sheet may have more lines than this.
pub const MOST_LINES: usize = 50_000;
/// A heading that is this much like a known one is taken for a slip.
const NEARLY: f64 = 0.66;

/// What a kind of sheet looks like.
pub struct Layout {
    /// The first is the one that every such sheet has.
    pub columns: &'static [&'static str],
    /// In these columns a line break parts two entries, as `|` does.
    pub lists: &'static [&'static str],
}

impl Layout {
    fn column(&self, heading: &str) -> Option<&'static str> {
        let heading = heading.replace(['_', '-'], " ");
        self.columns.iter().copied().find(|known| known.eq_ignore_ascii_case(&heading))
    }

    /// The known column that a heading was probably meant to be. One that the sheet lacks needs less likeness.
    fn nearest(&self, heading: &str, present: &[Option<&str>]) -> Option<&'static str> {
        let heading = heading.to_lowercase();
        let likeness = |known: &&str| {
            let is_like = |word: &str| {
                word == *known && known.len() > 3 || known.get(..6).is_some_and(|start| word.starts_with(start))
            };
            let has_word = !present.contains(&Some(*known)) && heading.split(|c: char| !c.is_alphabetic()).any(is_like);
            strsim::normalized_damerau_levenshtein(&heading, known).max(if has_word { NEARLY } else { 0.0 })
        };
        self.columns
            .iter()
            .copied()
            .filter(|it| likeness(it) >= NEARLY)
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    }
}

/// One row below the header.
pub struct Row {
    pub line: usize,
    headings: std::rc::Rc<[String]>,
    cells: Vec<String>,
}

impl Row {
    /// The text under a column; empty when the file has no such column.
    pub fn cell(&self, column: &str) -> &str {
        self.cells().find(|(heading, _)| heading.eq_ignore_ascii_case(column)).map_or("", |(_, text)| text)
    }

    /// Each cell with its heading, from left to right. A known heading is spelled as the layout spells it.
    pub fn cells(&self) -> impl Iterator<Item = (&str, &str)> {
        self.headings.iter().map(String::as_str).zip(self.cells.iter().map(String::as_str))
    }

    /// This row, with another's cells where it has none.
    pub fn or(&self, other: &Self) -> Self {
        let own = |at: usize| self.cells.get(at).filter(|cell| !cell.is_empty());
        let cells = (0..self.headings.len()).map(|at| own(at).or(other.cells.get(at)).cloned().unwrap_or_default());
        Self { line: self.line, headings: self.headings.clone(), cells: cells.collect() }
    }
}

struct Record {
    line: usize,
    last_line: usize,
    separator: u8,
    cells: Vec<String>,
    has_open_quote: bool,
}

/// The rows that hold something. Titles above the header, repeated headers and `#` comments are passed over.
pub fn rows(source: &Source, layout: &Layout, problems: &mut Problems) -> Result<Vec<Row>, Problem> {
    let (header, records) = find_header(source, layout)?;
    check_headings(source, layout, &header, problems);
    Ok(rows_under(source, layout, &header, records, problems))
}

/// The rows of a sheet that another program wrote, whose other columns are no slips of the pen.
pub fn exported_rows(source: &Source, layout: &Layout, problems: &mut Problems) -> Result<Vec<Row>, Problem> {
    let (header, records) = find_header(source, layout)?;
    Ok(rows_under(source, layout, &header, records, problems))
}

fn rows_under(
    source: &Source,
    layout: &Layout,
    header: &Record,
    records: Vec<Record>,
    problems: &mut Problems,
) -> Vec<Row> {
    let spelled = |heading: &String| layout.column(heading).unwrap_or(heading).to_owned();
    let headings: std::rc::Rc<[String]> = header.cells.iter().map(spelled).collect();
    let mut rows = Vec::new();
    for record in records {
        if record.cells == header.cells || is_comment(&record.cells[0]) {
            continue;
        }
        if record.has_open_quote {
            problems.push(source.problem(record.line, "a quotation mark is never closed", "close it or remove it"));
            continue;
        }
        let has_no_header = |place: usize| header.cells.get(place).is_none_or(String::is_empty);
        let mut filled = record.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
        if let Some((_, stray)) = filled.find(|&(place, _)| has_no_header(place)) {
            let cure = "name its column, or put quotation marks around a cell that holds the separator, as in \"3,50\"";
            problems.push(source.problem(record.line, format!("\"{stray}\" is under no column"), cure));
            continue;
        }
        let on_one_line = |(heading, cell): (&String, String)| {
            cell.replace('\n', if layout.lists.contains(&heading.as_str()) { "|" } else { " " })
        };
        let cells = headings.iter().zip(record.cells).map(on_one_line).collect();
        rows.push(Row { line: record.line, headings: headings.clone(), cells });
    }
    rows
}

/// "# drinks" is a comment, but "#1 combo" is a dish.
fn is_comment(cell: &str) -> bool {
    cell.strip_prefix('#').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// The header is the first row with the first column, under the separator that finds the most known columns in it.
fn find_header(source: &Source, layout: &Layout) -> Result<(Record, Vec<Record>), Problem> {
    if source.text.starts_with("PK\u{3}") || source.text.contains('\0') {
        let problem = source.problem(1, "this is not a text file", "save the sheet as CSV (UTF-8) or as .xlsx");
        return Err(Problem { excerpt: String::new(), ..problem });
    }
    if source.text.lines().nth(MOST_LINES).is_some() {
        return Err(source.problem(
            1,
            format!("this sheet has more than {MOST_LINES} lines"),
            "take out what is not needed",
        ));
    }
    let first = layout.columns[0];
    let tables = SEPARATORS.iter().rev().filter_map(|&separator| {
        let mut records = records(source, separator)
            .into_iter()
            .skip_while(|record| !record.cells.iter().any(|cell| layout.column(cell) == Some(first)));
        Some((records.next()?, records.collect()))
    });
    tables.max_by_key(|(header, _)| header.cells.iter().filter_map(|cell| layout.column(cell)).count()).ok_or_else(
        || {
            let cure = format!(
                "start the sheet with a header, such as: {}",
                layout.columns[..layout.columns.len().min(3)].join(",")
            );
            source.problem(1, format!("no row has a column \"{first}\""), cure)
        },
    )
}

fn records(source: &Source, separator: u8) -> Vec<Record> {
    let text = source.text.trim_end_matches('\u{1a}');
    let text = without_padding_before_quotes(text, char::from(separator));
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut found = Vec::new();
    let (mut record, mut start, mut line) = (csv::StringRecord::new(), 0, 1);
    while reader.read_record(&mut record).unwrap_or(false) {
        let end = usize::try_from(reader.position().byte()).unwrap_or(text.len());
        let raw = text.get(start..end).unwrap_or_default();
        let cells: Vec<String> = record.iter().map(tidy).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            let has_open_quote = raw.matches('"').count() % 2 == 1 && record.iter().any(|cell| cell.contains('\n'));
            let last_line = line + raw.trim_end_matches('\n').matches('\n').count();
            let line = line + raw.len() - raw.trim_start_matches('\n').len();
            found.push(Record { line, last_line, separator, cells, has_open_quote });
        }
        line += raw.matches('\n').count();
        start = end;
    }
    found
}

/// People type `a, "b, c"`, but CSV honours a quotation mark only at the very start of a cell.
fn without_padding_before_quotes(text: &str, separator: char) -> String {
    let pieces = text.split_inclusive([separator, '\n']);
    let unpadded =
        pieces.map(|piece| Some(piece.trim_start_matches(' ')).filter(|it| it.starts_with('"')).unwrap_or(piece));
    unpadded.collect()
}

/// Single spaces, straight quotes and nothing invisible.
fn tidy(cell: &str) -> String {
    let visible = cell.replace(['\u{feff}', '\u{200b}', '\u{ad}'], "").replace(['‘', '’'], "'");
    let lines = visible.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    let spaced = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    let spaced = spaced.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_MARKS)).unwrap_or(&spaced);
    spaced.strip_prefix('“').and_then(|rest| rest.strip_suffix('”')).unwrap_or(spaced).replace(['“', '”'], "\"")
}

/// The owner may have columns of their own. One that is nearly ours is refused, since passing over a misspelled
/// "allergens" would do harm.
fn check_headings(source: &Source, layout: &Layout, header: &Record, problems: &mut Problems) {
    let columns: Vec<_> = header.cells.iter().map(|heading| layout.column(heading)).collect();
    for (place, heading) in header.cells.iter().enumerate().filter(|(_, heading)| !heading.starts_with('#')) {
        if columns[place].is_some() && columns[..place].contains(&columns[place]) {
            problems.push(source.problem(header.line, format!("two columns are called \"{heading}\""), "remove one"));
        } else if let Some(meant) = layout.nearest(heading, &columns).filter(|_| columns[place].is_none()) {
            let cure = format!("did you mean \"{meant}\"? (to keep a column of your own, call it \"#{heading}\")");
            problems.push(source.problem(header.line, format!("no column \"{heading}\" is known"), cure));
        }
    }
}

/// Rows as the text of a CSV file.
pub fn to_csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut csv = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    // Writing to memory cannot fail.
    rows.into_iter().for_each(|row| drop(csv.write_record(row)));
    String::from_utf8_lossy(&csv.into_inner().unwrap_or_default()).into_owned()
}
