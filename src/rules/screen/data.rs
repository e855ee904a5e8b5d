//! That tables and charts name the keys which their data has.

use std::cell::{LazyCell, OnceCell};

use serde_json::json;

use crate::finding::{CaseIndex, Code, Draft, Edit, Findings, Fix};
use crate::page::{AlreadyReported, Known, Node};
use crate::text::quoted;
use crate::value::{At, Json, Map, Set};

/// A fix that adds more columns than this would be no help.
const MAX_GUESSED_COLUMNS: usize = 20;

pub fn table_has_columns(table: Node, out: &mut Findings) -> Known<()> {
    if !table.has_content("columns")? && table.has_content("rows")? {
        out.add(Code::TableWithoutColumns, table.at("columns"), |finding| {
            let finding = finding.problem("the table has no columns and never infers them, so its rows show no data");
            finding.fix("add columns, each with the key to read from a row", || {
                let row = table.literal_items("rows").ok()??.next()?.source;
                let keys = row.entries().filter(|(key, value)| !key.is_empty() && value.is_scalar());
                let columns: Vec<_> = keys.take(MAX_GUESSED_COLUMNS + 1).map(|(key, _)| json!({"key": key})).collect();
                let is_useful = (1..=MAX_GUESSED_COLUMNS).contains(&columns.len());
                if is_useful { Edit::set(table.written.props, "columns", columns.into()) } else { None }
            })
        });
    }
    Ok(())
}

pub fn chart_has_series(chart: Node, out: &mut Findings) -> Known<()> {
    if !chart.has_content("series")? && chart.has_content("data")? {
        out.add(Code::ChartWithoutSeries, chart.at("series"), |finding| {
            finding
                .problem("the chart has no series, so it always says that there is no data")
                .help("add one for each number to draw, with the key to read from a point")
        });
    }
    Ok(())
}

pub fn column_keys_exist(table: Node, out: &mut Findings) -> Known<()> {
    let keys = table.items("columns")?.filter_map(|column| column.get("key").ok());
    each_missing_key(table, "rows", keys, |key, name, data| {
        out.add(Code::ColumnKeyMissing, key, |finding| {
            let finding =
                data.suggest(finding.problem(format!("no row has {}, so this column is blank", quoted(name))), name);
            let otherwise =
                if name.contains('.') { "flatten the rows: a dot is not a path here" } else { "add it to the rows" };
            finding.choices(data.unused(), otherwise)
        });
    })
}

pub fn chart_keys_exist(chart: Node, out: &mut Findings) -> Known<()> {
    let x_key = chart.prop("xKey").unwrap_or_default();
    let keys = chart.items("series")?.filter_map(|series| series.get("key").ok()).chain([x_key]);
    let is_path = |key: &Json| key.as_str().is_some_and(|name| name.contains(['.', '[']));
    each_missing_key(chart, "data", keys.filter(|key| !is_path(key)), |key, name, data| {
        out.add(Code::ChartKeyMissing, key, |finding| {
            let effect = if key.id() == x_key.id() { "the x axis has no labels" } else { "this series is not drawn" };
            let finding = finding.problem(format!("no point has {}, so {effect}", quoted(name)));
            data.suggest(finding, name).choices(data.unused(), "add it to the data")
        });
    })
}

/// Calls `each` with every one of `keys` that no item has, in a literal list or in the sample data of a bound one.
fn each_missing_key<'a>(
    node: Node<'a>,
    list: &str,
    keys: impl Iterator<Item = Json<'a>> + Clone,
    mut each: impl FnMut(Json<'a>, &'a str, &LazyData<'a, '_>),
) -> Known<()> {
    let literal = node.literal_items(list)?;
    let samples = node.sample_items(list);
    let items = literal.into_iter().flatten().map(|item| item.source).chain(samples.iter().flatten().copied());
    if items.clone().all(Json::is_null) {
        return Ok(());
    }
    let named = keys.filter_map(|key| Some((key, key.as_str().filter(|name| !name.is_empty())?)));
    let mut missing: Set<_> = named.clone().map(|(_, name)| name).collect();
    // The first item nearly always has them all.
    for item in items.clone() {
        if missing.is_empty() {
            return Ok(());
        }
        if !item.is_object() && !item.is_null() {
            return Err(AlreadyReported);
        }
        for key in item.keys() {
            missing.swap_remove(key);
        }
    }
    let survey = || Data::of(items.clone(), &named.clone().map(|(_, name)| name).collect(), samples.is_some());
    let data = LazyCell::new(&survey as &dyn Fn() -> Data<'a>);
    named.clone().filter(|(_, name)| missing.contains(name)).for_each(|(key, name)| each(key, name, &data));
    Ok(())
}

/// Made only for a finding that is shown.
type LazyData<'a, 'f> = LazyCell<Data<'a>, &'f dyn Fn() -> Data<'a>>;

/// The keys that a list's items do have.
struct Data<'a> {
    unused: CaseIndex<'a>,
    is_sample: bool,
    /// The entries whose key YAML read as a boolean or number, by what was typed, and the fix that quotes them all.
    retyped: Map<&'a str, (Vec<Json<'a>>, OnceCell<Option<Fix>>)>,
}

impl<'a> Data<'a> {
    fn of(items: impl Iterator<Item = Json<'a>>, used: &Set<&str>, is_sample: bool) -> Self {
        let mut unused = Set::default();
        let mut retyped = Map::<_, (Vec<_>, _)>::default();
        for (key, value) in items.flat_map(Json::entries).filter(|(key, _)| !used.contains(key)) {
            unused.insert(key);
            if let Some(typed) = value.key().as_typed().filter(|typed| *typed != key) {
                retyped.entry(typed).or_default().0.push(value);
            }
        }
        Data { unused: CaseIndex::of(unused.into_iter()), is_sample, retyped }
    }

    fn unused(&self) -> impl Iterator<Item = &str> + Clone {
        self.unused.names()
    }

    fn suggest<'d, 's>(&self, finding: Draft<'d, 's>, name: &str) -> Draft<'d, 's> {
        if self.is_sample {
            return finding.guess(self.unused.candidates(name)).rests_on_samples();
        }
        let Some((values, fix)) = self.retyped.get(name) else { return finding.guess(self.unused.candidates(name)) };
        let help =
            format!("quote the key in the data: {} (without quotes, YAML does not read it as text)", quoted(name));
        let quote_all = || Fix::new(At::default(), values.iter().map(|value| Edit::rename(*value, name)));
        finding.shared_fix(help, || fix.get_or_init(quote_all).clone())
    }
}
