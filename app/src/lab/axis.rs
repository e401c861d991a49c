//! A scale with round numbers at its ends.

#[derive(Debug, Clone, Copy)]
pub struct Axis {
    pub least: f64,
    pub most: f64,
    step: f64,
}

impl Axis {
    pub fn around(least: f64, most: f64) -> Self {
        let steps = (1..).flat_map(|power| [1.0, 2.5, 5.0].map(|first| first * 10_f64.powi(power))).take(30);
        let step = steps.into_iter().find(|step| (most - least) / step <= 5.0).unwrap_or(f64::MAX);
        Self { least: ((least - 1.0) / step).floor() * step, most: ((most + 1.0) / step).ceil() * step, step }
    }

    /// An axis that covers all of `values`, or `None` if there are none.
    pub fn of(values: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        Some(Self::around(values.clone().reduce(f64::min)?, values.reduce(f64::max)?))
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub fn share(self, value: f64) -> f64 {
        (value.clamp(self.least, self.most) - self.least) / (self.most - self.least)
    }

    pub fn ticks(self) -> impl Iterator<Item = f64> {
        (0..)
            .map(move |index| self.least + self.step * f64::from(index))
            .take_while(move |&tick| tick <= self.most)
    }
}
