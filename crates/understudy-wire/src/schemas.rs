//! JSON Schemas of what robots, kitchens, tills and printers exchange with a kiosk, generated from the types.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use crate::{
    Bill, Cancel, CommandResult, Hold, NamedLine, Observation, OrderStatus, PaymentRequest, PaymentStatus, PlacedOrder,
    PrintJob, PrintStatus, SentCommand, Status,
};

type Generate = fn() -> Value;

/// Each is named for its topic, with `-` for `/`.
pub const SCHEMAS: [(&str, Generate); 13] = [
    ("status", read::<Status>),
    ("commands", commands),
    ("commands-cancel", read::<Cancel>),
    ("results", read::<CommandResult>),
    ("hold", read::<Hold>),
    ("observations", read::<Observation>),
    ("orders", written::<PlacedOrder>),
    ("orders-status", read::<OrderStatus>),
    ("bills", written::<Bill>),
    ("payments", written::<PaymentRequest>),
    ("payments-status", read::<PaymentStatus>),
    ("prints", written::<PrintJob>),
    ("prints-status", read::<PrintStatus>),
];

/// What we accept.
fn read<T: JsonSchema>() -> Value {
    SchemaSettings::draft2020_12().into_generator().into_root_schema_for::<T>().into()
}

/// What we send.
fn written<T: JsonSchema>() -> Value {
    writer().into_root_schema_for::<T>().into()
}

fn writer() -> SchemaGenerator {
    SchemaSettings::draft2020_12().for_serialize().into_generator()
}

/// The type takes any `args`, so the usual ones are described here.
fn commands() -> Value {
    let mut generator = writer();
    let items = generator.subschema_for::<Vec<NamedLine>>();
    let mut schema: Value = generator.into_root_schema_for::<SentCommand>().into();
    schema["properties"]["args"]["properties"] = json!({
        "place": {"description": "The place of the kiosk that asks.", "type": "string"},
        "at": {"description": "Where it is to be done, if not at `place`.", "type": "string"},
        "items": items,
    });
    schema
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_are_current() {
        assert_eq!(std::fs::read_dir("../../schemas").unwrap().count(), SCHEMAS.len(), "run `make schemas`");
        for (name, generate) in SCHEMAS {
            #[expect(clippy::disallowed_methods, reason = "a test may read the project's files")]
            let file = std::fs::read_to_string(format!("../../schemas/{name}.schema.json")).unwrap();
            assert_eq!(serde_json::from_str::<Value>(&file).unwrap(), generate(), "run `make schemas` for {name}");
        }
    }
}
