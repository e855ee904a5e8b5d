//! That a control sends the inputs which its action uses, and none that the action refuses.

use crate::finding::{Advice, Code, Edit, Findings, Guess};
use crate::page::{Action, AlreadyReported, Fires, Known, Node};
use crate::text::{QUOTE_LIMIT, counted, escaped, listed, quoted};
use crate::value::syntax::is_action_name;
use crate::value::{At, Json, Map, Set};

/// The platform's caption blames the connection.
const FAILS: &str = "fails with a message that blames the connection";

pub fn button_needs_none(button: Node, out: &mut Findings) -> Known<()> {
    sends_nothing(button, button.prop("action")?, out)
}

pub fn notice_needs_none(notice: Node, out: &mut Findings) -> Known<()> {
    for action in notice.items("buttons")?.filter_map(|button| button.get("action").ok()) {
        let _ = sends_nothing(notice, action, out);
    }
    Ok(())
}

fn sends_nothing(node: Node, reference: Json, out: &mut Findings) -> Known<()> {
    let action = node.page.fired_action(reference.as_str().unwrap_or_default())?;
    if let Some(input) = action.used_inputs()?.first() {
        out.add(Code::InputNotSupplied, reference, |finding| {
            finding.problem(not_supplied(action, input, "a button sends no inputs")).advise(Advice::SupplyInput)
        });
    }
    Ok(())
}

pub fn form_sends_all(form: Node, out: &mut Findings) -> Known<()> {
    let action = form.page.fired_action(form.text("action")?)?;
    let used = action.used_inputs()?;
    let fields = form.items("fields")?.map(|field| field.text("name")).collect::<Known<Set<_>>>()?;
    // A field that is no input may be meant for the one that is missing.
    if fields.iter().any(|name| action.inputs.get(name).is_none()) {
        return Err(AlreadyReported);
    }
    if let Some(input) = used.iter().find(|input| !fields.contains(*input)) {
        out.add(Code::InputNotSupplied, form.at("fields"), |finding| {
            finding.problem(not_supplied(action, input, "the form has no such field")).help("add a field of that name")
        });
    }
    Ok(())
}

pub fn rows_send_all(table: Node, out: &mut Findings) -> Known<()> {
    let action = table.page.fired_action(table.text("rowAction")?)?;
    let used = action.used_inputs()?;
    if used.is_empty() {
        return Ok(());
    }
    let literal = table.literal_items("rows")?;
    let samples = table.sample_items("rows");
    let rows = literal.into_iter().flatten().map(|row| row.source).chain(samples.iter().flatten().copied());
    let is_short =
        |row: &Json| row.is_object() && sent(*row).filter(|(key, _)| used.contains(key)).count() < used.len();
    let mut short = rows.filter(is_short);
    let Some(row) = short.next() else { return Ok(()) };
    let present: Set<_> = sent(row).map(|(key, _)| key).collect();
    if let Some(input) = used.iter().find(|input| !present.contains(*input)) {
        let help = match short.count() {
            0 => "give it a string, number or boolean under that key".to_owned(),
            more => format!(
                "give it a string, number or boolean under that key, and fix {} too",
                counted(more, "later row")
            ),
        };
        let (at, cause) = match samples {
            Some(_) => (table.written.bindings.get("rows"), "a row of the sample data has no such value"),
            None => (row, "this row has no such value"),
        };
        out.add(Code::InputNotSupplied, at, |finding| finding.problem(not_supplied(action, input, cause)).help(help));
    }
    Ok(())
}

/// A row's button sends every string, number and boolean in it, shown or not.
fn sent(row: Json<'_>) -> impl Iterator<Item = (&str, Json<'_>)> {
    row.entries().filter(|(_, value)| value.is_scalar())
}

fn not_supplied(action: &Action, input: &str, cause: &str) -> String {
    let effect = match action.fires {
        Ok(Fires::Prompt) => "the prompt is sent with that placeholder unfilled".to_owned(),
        _ => format!("every click {FAILS}"),
    };
    format!("the action uses the input {}, but {cause}, so {effect}", quoted(input))
}

pub fn row_keys_are_inputs(table: Node, out: &mut Findings) -> Known<()> {
    let action = table.page.fired_action(table.text("rowAction")?)?;
    let inputs = action.inputs.all()?;
    if action.fires? != Fires::Tool {
        return Ok(());
    }
    // Where each key that a row sends first stands.
    let mut keys = Map::<&str, At>::default();
    let samples = table.sample_items("rows").filter(|rows| !rows.is_empty());
    if let Some(rows) = table.literal_items("rows")? {
        for (key, value) in rows.flat_map(|row| sent(row.source)) {
            keys.entry(key).or_insert(value.at_key());
        }
    } else if let Some(rows) = &samples {
        let binding = table.written.bindings.at("rows");
        keys.extend(rows.iter().flat_map(|row| sent(*row)).map(|(key, _)| (key, binding)));
    } else {
        for column in table.items("columns")? {
            if let Some(key) = column.text("key").ok().filter(|key| !key.is_empty()) {
                keys.insert(key, column.at("key"));
            }
        }
    }
    let strays = keys.keys().copied().filter(|key| inputs.get(key).is_none());
    let Some((first, at)) = strays.clone().next().and_then(|key| keys.get_key_value(key)) else { return Ok(()) };
    out.add(Code::RowKeyNotInput, *at, |finding| {
        let names = listed(strays.clone(), "and");
        let verb = if strays.clone().count() == 1 { "is" } else { "are" };
        let problem =
            format!("the whole row is sent, and {names} {verb} not among the action's inputs, so a click {FAILS}");
        let is_from_columns = samples.is_none() && table.is_bound("rows") == Ok(true);
        let doubt = if is_from_columns {
            " (unless it holds a list or object, which is not sent; a recording or --data settles that)"
        } else {
            ""
        };
        let mut finding = finding.problem(problem + doubt);
        let guess = finding.nearest(first, inputs.names().filter(|input| !keys.contains_key(input)));
        // The keys of sample data are the tool's, and no edit of the page renames them.
        if samples.is_none()
            && let (Guess::One(input), Some(question)) = (guess, guess.question())
        {
            return finding.fix(question, || rename_key(table, first, input));
        }
        // A fill cannot change an action, and no input may have a parameter's name.
        if table.is_in_fill
            || strays.clone().any(|key| !is_action_name(key) || table.page.parameters.get(key).is_some())
        {
            finding.help("give the rows only keys that the action lists as inputs")
        } else {
            finding.fix("add each key to the action's inputs", || Edit::append(action.source, "inputs", strays))
        }
    });
    Ok(())
}

/// Returns the edits that rename a key in every row, and in the columns that show it.
fn rename_key(table: Node, old: &str, new: &str) -> Vec<Edit> {
    let rows = table.literal_items("rows").ok().flatten().into_iter().flatten();
    let cells = rows.filter(|row| !row.source.get(new).is_present()).map(|row| row.source.get(old));
    let keys = table.items("columns").into_iter().flatten().map(|column| column.source.get("key"));
    let renamed = cells.filter(|cell| cell.is_present()).map(|cell| Edit::rename(cell, new));
    renamed.chain(keys.filter(|key| key.as_str() == Some(old)).map(|key| Edit::replace(key, new.into()))).collect()
}

pub fn fields_are_used(form: Node, out: &mut Findings) -> Known<()> {
    let action = form.page.fired_action(form.text("action")?)?;
    let used = action.used_inputs()?;
    for field in form.items("fields")? {
        let Some(name) =
            field.text("name").ok().filter(|name| action.inputs.get(name).is_some() && !used.contains(name))
        else {
            continue;
        };
        out.add(Code::FieldNotUsed, field.at("name"), |finding| {
            let shown = quoted(name);
            let text = escaped(name, QUOTE_LIMIT);
            let help = match action.fires {
                _ if !finding.can_edit_page() => "remove the field".into(),
                Ok(Fires::Prompt) => format!("put {{{text}}} in the action's prompt, or remove the field"),
                _ => format!("put {{$param: {text}}} in the action's args, or remove the field"),
            };
            finding
                .problem(format!(
                    "the action never uses {shown}, so the form reports success and what the viewer typed is lost"
                ))
                .help(help)
        });
    }
    Ok(())
}
