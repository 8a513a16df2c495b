//! The table of results, as Markdown.

pub enum Bound {
    AtMost(f64),
    AtLeast(f64),
}

pub struct Row {
    pub measure: &'static str,
    /// What the figure was worked out from.
    pub measured: String,
    pub figure: f64,
    pub unit: &'static str,
    pub required: Bound,
}

impl Row {
    pub fn holds(&self) -> bool {
        match self.required {
            Bound::AtMost(most) => self.figure <= most,
            Bound::AtLeast(least) => self.figure >= least,
        }
    }
}

pub fn print(rows: &[Row]) {
    println!("| Measure | Measured | Figure | Required |\n|---|---|---|---|");
    for row @ Row { measure, measured, figure, unit, required } in rows {
        let required = match required {
            Bound::AtMost(most) => format!("up to {most}{unit}"),
            Bound::AtLeast(least) => format!("at least {least}{unit}"),
        };
        let verdict = if row.holds() { "" } else { ": MISSED" };
        println!("| {measure} | {measured} | {figure:.2}{unit} | {required}{verdict} |");
    }
}
