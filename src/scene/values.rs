//! The values of a scene file's keys, each checked as it is read.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use crate::geometry::Vec2;
use crate::model::Color;

/// Defines a number that is checked as it is read, so that its error points at its own line.
macro_rules! checked_number {
    ($name:ident, $expected:literal, $accepts:expr) => {
        #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
        pub(super) struct $name(pub f64);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let number = f64::deserialize(deserializer)?;
                if number.is_finite() && $accepts(number) {
                    Ok(Self(number))
                } else {
                    Err(D::Error::custom(format!("must be {}, not {number:?}", $expected)))
                }
            }
        }
    };
}

checked_number!(Finite, "a finite number", |_| true);
checked_number!(Positive, "positive and finite", |number| number > 0.0);
checked_number!(NotNegative, "finite and not negative", |number| number >= 0.0);
checked_number!(Share, "from 0 to 1", |number| (0.0..=1.0).contains(&number));

/// A count, which may be written as `10000`, `10000.0` or `1e4`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Whole<T>(pub T);

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = toml::Value::deserialize(deserializer)?;
        let exact_float = value.as_float().filter(|number| number.fract() == 0.0 && number.abs() < 9e15);
        let whole = value.as_integer().or(exact_float.map(|number| number as i64));
        match whole.map(|whole| (whole, T::try_from(whole))) {
            Some((_, Ok(count))) => Ok(Self(count)),
            Some((1.., _)) => Err(D::Error::custom("is too large")),
            _ => Err(D::Error::custom("must be a whole number that is not negative")),
        }
    }
}

/// Exactly two values.
#[derive(Clone, Copy, Debug)]
pub(super) struct Two<T>(pub T, pub T);

impl<'de, T: Deserialize<'de> + Copy> Deserialize<'de> for Two<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Vec::<T>::deserialize(deserializer)?[..] {
            [first, second] => Ok(Self(first, second)),
            _ => Err(D::Error::custom("must be two numbers, like [1, 2]")),
        }
    }
}

impl Two<Finite> {
    pub fn vector(self) -> Vec2 {
        Vec2::new(self.0.0, self.1.0)
    }
}

/// One value, or `[least, greatest]`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Between<T>(pub T, pub T);

impl<'de, T: Deserialize<'de> + Copy + PartialOrd> Deserialize<'de> for Between<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = toml::Value::deserialize(deserializer)?;
        if value.as_array().is_some_and(|list| list.len() != 2) {
            return Err(D::Error::custom("must be one number, or the least and the greatest, like [1, 2]"));
        }
        let read = if value.is_array() { value.try_into() } else { value.try_into().map(|only| Two(only, only)) };
        match read.map_err(|error| D::Error::custom(error.message()))? {
            Two(least, greatest) if least <= greatest => Ok(Self(least, greatest)),
            _ => Err(D::Error::custom("must give the lesser number first")),
        }
    }
}

/// A switch for both axes, or one for each.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axes(pub [bool; 2]);

impl<'de> Deserialize<'de> for Axes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use toml::Value::{Array, Boolean};
        match toml::Value::deserialize(deserializer)? {
            Boolean(both) => Ok(Self([both; 2])),
            Array(list) if let [Boolean(x), Boolean(y)] = list[..] => Ok(Self([x, y])),
            _ => {
                Err(D::Error::custom("must be true or false, or one of those for x and one for y, like [true, false]"))
            }
        }
    }
}

/// A CSS colour, or `[red, green, blue]` from 0 to 255.
#[derive(Clone, Copy, Debug)]
pub(super) struct Paint(pub Color);

impl<'de> Deserialize<'de> for Paint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let color = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text.parse(),
            other => (other.try_into::<Vec<u8>>().ok().and_then(|channels| channels.try_into().ok()))
                .map(|rgb| Color { rgb })
                .ok_or("must be like \"#ff8800\", \"tomato\" or [255, 136, 0]".into()),
        };
        color.map(Self).map_err(D::Error::custom)
    }
}
