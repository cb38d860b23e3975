//! Line plots, as SVG.

use anyhow::Result;
use plotters::prelude::*;

/// Colours that people with the common kinds of colour blindness can tell apart.
const COLORS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(0, 0, 0),
];

/// A name, and its points.
pub type Series = (String, Vec<(f64, f64)>);

/// How values are placed along an axis.
#[derive(Clone, Copy)]
pub enum Scale {
    Even,
    /// Each step is ten times the one before, from 0.1.
    Tenfold,
    /// For a share from 0 to 1, written in percent. Each step is one more nine, so that the tail has room.
    Nines,
}

impl Scale {
    fn place(self, value: f64) -> f64 {
        match self {
            Self::Even => value,
            Self::Tenfold => (value * 10.0).log10().max(0.0),
            Self::Nines => -(1.0 - value).log10(),
        }
    }

    fn label(self, place: f64) -> String {
        let value = match self {
            Self::Even => place,
            Self::Tenfold => 10f64.powf(place - 1.0),
            Self::Nines => 100.0 - 10f64.powf(2.0 - place),
        };
        ((value * 100.0).round() / 100.0).to_string()
    }
}

pub struct Plot {
    pub title: &'static str,
    pub legend: Vec<(String, RGBColor)>,
    pub svg: String,
}

impl Plot {
    /// The plot of those `series` that have points, if any has.
    pub fn of(
        title: &'static str,
        (along, up): (Scale, Scale),
        series: Vec<Series>,
    ) -> Result<Option<Self>> {
        let place = |&(x, y): &(f64, f64)| (along.place(x), up.place(y));
        let points = series.iter().flat_map(|(_, points)| points).map(place);
        let Some((right, top)) = points.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))) else {
            return Ok(None);
        };
        let (mut svg, mut legend) = (String::new(), Vec::new());
        {
            let area = SVGBackend::with_string(&mut svg, (800, 280)).into_drawing_area();
            let mut chart = ChartBuilder::on(&area)
                .margin(20)
                .x_label_area_size(20)
                .y_label_area_size(56)
                .build_cartesian_2d(0.0..right.max(1.0), 0.0..(top * 1.05).ceil().max(1.0))?;
            (chart.configure_mesh().max_light_lines(0).x_labels(7).y_labels(7))
                .x_label_formatter(&|x| along.label(*x))
                .y_label_formatter(&|y| up.label(*y))
                .label_style(("sans-serif", 16))
                .draw()?;
            for ((name, points), color) in series.into_iter().zip(COLORS) {
                chart.draw_series(LineSeries::new(
                    points.iter().map(place),
                    color.stroke_width(2),
                ))?;
                legend.extend((!points.is_empty()).then_some((name, color)));
            }
            area.present()?;
        }
        Ok(Some(Self { title, legend, svg }))
    }
}
