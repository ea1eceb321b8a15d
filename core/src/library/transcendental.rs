//! `sin`, `exp` and their kin: the value of each, and a model that holds it to bounds which every library keeps.

use strum::{Display, EnumString};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Transcendental {
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Exp2,
    Log,
    Log2,
    Log10,
    Pow,
}

use Transcendental::*;

/// Comparisons of `%x` and of the result: where the first holds, so does the second. Every constant is a `float`.
type Bound = (&'static str, &'static str);

const ALWAYS: &str = "true 0.0";
const WITHIN_ONE: &[Bound] = &[(ALWAYS, "uge -1.0"), (ALWAYS, "ule 1.0")];

impl Transcendental {
    /// `y` only matters to those that take two numbers.
    pub fn at(self, x: f64, y: f64) -> f64 {
        match self {
            Sin => libm::sin(x),
            Cos => libm::cos(x),
            Tan => libm::tan(x),
            Asin => libm::asin(x),
            Acos => libm::acos(x),
            Atan => libm::atan(x),
            Atan2 => libm::atan2(x, y),
            Sinh => libm::sinh(x),
            Cosh => libm::cosh(x),
            Tanh => libm::tanh(x),
            Exp => libm::exp(x),
            Exp2 => libm::pow(2.0, x),
            Log => libm::log(x),
            Log2 => libm::log2(x),
            Log10 => libm::log10(x),
            Pow => libm::pow(x, y),
        }
    }

    /// For a symbol such as `estimate.sin.float`.
    pub(super) fn of_estimate(symbol: &str) -> Option<Self> {
        symbol.strip_prefix("estimate.")?.split('.').next()?.parse().ok()
    }

    fn bounds(self) -> &'static [Bound] {
        match self {
            Sin | Cos | Tanh => WITHIN_ONE,
            Tan => &[(ALWAYS, "uge 0xC630000000000000"), (ALWAYS, "ule 0x4630000000000000")],
            Asin | Atan => &[(ALWAYS, "uge 0xBFF921FB60000000"), (ALWAYS, "ule 0x3FF921FB60000000")],
            Acos => &[(ALWAYS, "uge 0.0"), (ALWAYS, "ule 0x400921FB60000000")],
            Atan2 => &[(ALWAYS, "uge 0xC00921FB60000000"), (ALWAYS, "ule 0x400921FB60000000")],
            Sinh => &[("oge 0.0", "uge 0.0"), ("ole 0.0", "ule 0.0")],
            Cosh => &[(ALWAYS, "uge 1.0")],
            Exp | Exp2 => &[
                (ALWAYS, "uge 0.0"),
                ("oge -87.0", "ugt 0.0"),
                ("ole 0.0", "ule 1.0"),
                ("oge 0.0", "uge 1.0"),
                ("ole 88.0", "ult 0x47E0000000000000"),
            ],
            Log | Log2 | Log10 => &[
                ("oge 1.0", "uge 0.0"),
                ("ole 1.0", "ule 0.0"),
                ("ogt 0.0", "uge -1075.0"),
                ("olt 0x7FF0000000000000", "ule 1024.0"),
            ],
            Pow => &[("ogt 0.0", "uge 0.0")],
        }
    }

    /// Instructions that define `%outside`: whether the function has no value there.
    fn domain(self) -> &'static str {
        match self {
            Sin | Cos | Tan => "%outside = call i1 @llvm.is.fpclass.$float($float %x, i32 516)",
            Asin | Acos => {
                "%low = fcmp olt $float %x, -1.0\n  %high = fcmp ogt $float %x, 1.0\n  %outside = or i1 %low, %high"
            }
            Log | Log2 | Log10 => "%outside = fcmp olt $float %x, 0.0",
            Pow => {
                "%negative = call i1 @llvm.is.fpclass.$float($float %x, i32 24)
  %whole = call $float @llvm.trunc.$float($float %y)
  %broken = fcmp one $float %y, %whole
  %outside = and i1 %negative, %broken"
            }
            _ => "%outside = or i1 false, false",
        }
    }

    fn model(self) -> String {
        let (parameter, copy) = match self {
            Atan2 | Pow => (", $float %y", ""),
            _ => ("", "  %y = bitcast $float %x to $float\n"),
        };
        let mut text = format!(
            "define $float @{self}$f($float %x{parameter}) {{
{copy}  %result = call $float @estimate.{self}.$float($float %x, $float %y)
  {}\n",
            self.domain()
        );
        for (number, (condition, bound)) in self.bounds().iter().enumerate() {
            let compare = |text: &str, value: &str| text.replace(' ', &format!(" $float {value}, "));
            text += &format!(
                "  %if{number} = fcmp {}\n  %then{number} = fcmp {}
  %holds{number} = icmp ule i1 %if{number}, %then{number}\n  call void @input.assume(i1 %holds{number})\n",
                compare(condition, "%x"),
                compare(bound, "%result")
            );
        }
        let may_underflow = matches!(self, Exp | Exp2 | Pow | Atan2);
        text + &format!(
            "  call void @math.settle$f($float %x, $float %y, $float %result, i1 %outside, i1 {may_underflow})
  ret $float %result\n}}"
        )
    }
}

/// The text of a model such as `sinf`, or of the estimate that it calls.
pub(super) fn definition(name: &str) -> Option<String> {
    if Transcendental::of_estimate(name).is_some() {
        let float = name.rsplit('.').next()?;
        return Some(format!("declare {float} @{name}({float}, {float})"));
    }
    let (stem, float, suffix) = name.strip_suffix('f').map_or((name, "double", ""), |stem| (stem, "float", "f"));
    Some(stem.parse::<Transcendental>().ok()?.model().replace("$float", float).replace("$f", suffix))
}
