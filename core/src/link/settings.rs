//! Choices stored by name, and only where they differ from the default.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Fields of a struct that has `#[serde(default)]`. An old link lacks a new option and so gets its default; a new
/// link's option is unknown to an old reader, which then says so.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Settings(Map<String, Value>);

fn fields(value: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(value) {
        Ok(Value::Object(fields)) => fields,
        _ => panic!("settings are the fields of a struct"),
    }
}

impl Settings {
    pub fn of<T: Default + Serialize>(value: &T) -> Self {
        let defaults = fields(&T::default());
        Self(fields(value).into_iter().filter(|(name, value)| defaults.get(name) != Some(value)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.0.insert(name.into(), serde_json::to_value(value).expect("a setting is plain data"));
        self
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    /// Removes a setting and gives its value. One that is not of this type stays, for `read` to name.
    pub(super) fn take<T: DeserializeOwned>(&mut self, name: &str) -> Option<T> {
        let value = serde_json::from_value(self.0.get(name)?.clone()).ok()?;
        self.0.remove(name);
        Some(value)
    }

    /// These with `others` laid over them.
    pub fn and(&self, others: &Self) -> Self {
        Self(self.0.clone().into_iter().chain(others.0.clone()).collect())
    }

    /// The value, and the names of the settings left out of it because it has no such field or no such choice.
    pub fn read<T: Default + PartialEq + Serialize + DeserializeOwned>(&self) -> (T, Vec<String>) {
        let default = T::default();
        let known = fields(&default);
        let parse = |fields| serde_json::from_value::<T>(Value::Object(fields));
        let (understood, ignored): (Map<_, _>, Map<_, _>) = self.0.clone().into_iter().partition(|(name, value)| {
            // A field may be left out of the default's serialisation, so having an effect counts as well.
            parse(Map::from_iter([(name.clone(), value.clone())]))
                .is_ok_and(|alone| known.contains_key(name) || alone != default)
        });
        match parse(understood) {
            Ok(value) => (value, ignored.into_iter().map(|(name, _)| name).collect()),
            Err(_) => (default, self.0.keys().cloned().collect()),
        }
    }
}
