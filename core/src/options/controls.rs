//! An option as the page shows it: a label, and its value as text.

use super::{Addresses, Criterion, Memory, MemoryModel, PoisonMode, Ranges, StackSize, Switches, UnwindSet};

pub struct Control<Options> {
    pub section: Section,
    pub label: &'static str,
    pub widget: Widget,
    pub show: fn(&Options) -> String,
    /// An error says what is wrong with the text.
    pub set: fn(&mut Options, &str) -> Result<(), String>,
    /// Whether it makes sense, with its value, beside the other options. It is told if a program is checked, not a formula.
    pub fits: fn(&Options, bool) -> bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Surroundings,
    Checker,
    Limits,
    Arrays,
}

pub enum Widget {
    /// Its text is `true` or `false`.
    Switch,
    /// For a `--no-` flag: it is on while its text is `false`.
    InvertedSwitch,
    /// With what stands in it while it is empty.
    Text(&'static str),
    /// Each text, with its title.
    Choice(&'static [(&'static str, &'static str)]),
}

pub(super) trait Typed: Sized {
    fn show(&self) -> String;
    fn read(text: &str) -> Result<Self, String>;
}

macro_rules! typed {
    ($($ty:ty: $read:expr,)*) => {$(
        impl Typed for $ty {
            fn show(&self) -> String {
                self.to_string()
            }

            fn read(text: &str) -> Result<Self, String> {
                let read: fn(&str) -> Result<Self, String> = $read;
                read(text)
            }
        }
    )*};
}

typed! {
    bool: |text| Ok(text == "true"),
    u32: |text| text.parse().map_err(|_| format!("`{text}` is not a whole number")),
    f64: |text| {
        let number = text.parse().ok().filter(|&number: &f64| number > 0.0 && number.is_finite());
        number.ok_or_else(|| format!("`{text}` is not a number above zero"))
    },
    StackSize: |text| if text.is_empty() { Ok(StackSize::default()) } else { text.parse() },
    UnwindSet: str::parse,
    Switches: str::parse,
    MemoryModel: |text| text.parse().map_err(|_| format!("there is no model `{text}`")),
    PoisonMode: |text| text.parse().map_err(|_| format!("there is no mode `{text}`")),
    Addresses: |text| text.parse().map_err(|_| format!("there is no layout `{text}`")),
    Criterion: |text| text.parse().map_err(|_| format!("there is no kind of goal `{text}`")),
    Memory: |text| text.parse().map_err(|_| format!("there is no strategy `{text}`")),
    Ranges: |text| text.parse().map_err(|_| format!("there is no encoding `{text}`")),
}

impl<T: Typed> Typed for Option<T> {
    fn show(&self) -> String {
        self.as_ref().map(T::show).unwrap_or_default()
    }

    fn read(text: &str) -> Result<Self, String> {
        (!text.is_empty()).then(|| T::read(text)).transpose()
    }
}

impl Typed for Vec<String> {
    fn show(&self) -> String {
        self.join(", ")
    }

    fn read(text: &str) -> Result<Self, String> {
        Ok(text.split([',', ' ']).filter(|name| !name.is_empty()).map(String::from).collect())
    }
}
