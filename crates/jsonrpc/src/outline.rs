//! Checks all of a JSON text, and keeps only its outer levels.

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// A message, its parameters, and their fields.
const LEVELS: usize = 2;

/// How many more levels keep their members.
#[derive(Clone, Copy)]
struct Outline(usize);

/// The same value, with the deeper objects and arrays empty.
pub(crate) fn of(text: &[u8]) -> serde_json::Result<Value> {
    let mut reader = serde_json::Deserializer::from_slice(text);
    let outline = Outline(LEVELS).deserialize(&mut reader)?;
    reader.end().map(|()| outline)
}

impl<'de> DeserializeSeed<'de> for Outline {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<Value, D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Outline {
    type Value = Value;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut kept = Vec::new();
        while let Some(item) = items.next_element_seed(Self(self.0.saturating_sub(1)))? {
            kept.extend((self.0 > 0).then_some(item));
        }
        Ok(kept.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let mut kept = Map::new();
        while let Some(key) = fields.next_key::<String>()? {
            let value = fields.next_value_seed(Self(self.0.saturating_sub(1)))?;
            kept.extend((self.0 > 0).then_some((key, value)));
        }
        Ok(kept.into())
    }
}

#[test]
fn deep_values_are_checked_and_dropped() {
    let outline = of(br#"{"id": 1, "params": {"name": "a", "arguments": {"rows": [1]}}}"#).unwrap();
    assert_eq!(outline.to_string(), r#"{"id":1,"params":{"name":"a","arguments":{}}}"#);
    assert!(of(br#"{"params": {"arguments": {"text": "\ud83d"}}}"#).is_err());
}
