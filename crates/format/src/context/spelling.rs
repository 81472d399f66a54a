//! A number that a program or a server gets as text keeps its spelling: `0755` and `3.10` are not 755 and 3.1.

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::document;

/// Reads the file a second time, with what the first reading found as its guide.
struct Respell<'a> {
    value: &'a mut Value,
    is_text: bool,
}

impl<'de> DeserializeSeed<'de> for Respell<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        match &*self.value {
            Value::Array(_) => source.deserialize_seq(self),
            Value::Object(_) => source.deserialize_map(self),
            Value::Number(_) if self.is_text => String::deserialize(source).map(|text| *self.value = text.into()),
            _ => IgnoredAny::deserialize(source).map(drop),
        }
    }
}

impl<'de> Visitor<'de> for Respell<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("what the first reading found")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        for value in self.value.as_array_mut().into_iter().flatten() {
            items.next_element_seed(Respell { value, is_text: self.is_text })?;
        }
        items.next_element::<IgnoredAny>().map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            let is_text = self.is_text || ["args", "env", "headers", "query", "variables"].contains(&key.as_str());
            match self.value.get_mut(&key).filter(|_| self.is_text || !["schema", "body"].contains(&key.as_str())) {
                Some(value) => fields.next_value_seed(Respell { value, is_text })?,
                None => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}

/// `parsed` is what `bytes` were read as.
pub fn as_spelled(mut parsed: Value, bytes: &[u8]) -> Value {
    let (text, guide) = (document::decode(bytes).unwrap_or_default(), Respell { value: &mut parsed, is_text: false });
    // A file that is not one YAML document is JSON, whose numbers stay as they were read.
    let _ = serde_saphyr::with_deserializer_from_str(document::unfenced(&text), |source| guide.deserialize(source));
    parsed
}
