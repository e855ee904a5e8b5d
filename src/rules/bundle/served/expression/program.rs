//! Compiles an author's CEL, within limits that keep it from taking much time, memory or stack.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::thread;

use cel::common::ast::{EntryExpr, Expr, LiteralValue, operators};
use cel::{Env, IdedExpr, RuntimeOptions, extensions};

use super::Dialect;
use crate::value::Map;

const MAX_SOURCE_BYTES: usize = 2000;
const MAX_DEPTH: usize = 32;
const MAX_ITERATIONS: usize = 2000;
const MAX_VALUE_BYTES: usize = 16 << 20;

/// The parser recurses deeply, so it gets a thread with this much stack.
const PARSER_STACK: usize = 64 << 20;
const MAX_REMEMBERED: usize = 1000;

type Compiled = Result<Arc<IdedExpr>, String>;

/// `argument_bytes` is about how large the arguments are.
pub fn compile(source: &str, argument_bytes: usize) -> Compiled {
    static REMEMBERED: LazyLock<Mutex<Map<String, Compiled>>> = LazyLock::new(Mutex::default);
    if source.len() > MAX_SOURCE_BYTES {
        return Err(format!("it has over {MAX_SOURCE_BYTES} bytes"));
    }
    let mut remembered = REMEMBERED.lock().unwrap_or_else(PoisonError::into_inner);
    if remembered.len() > MAX_REMEMBERED {
        remembered.clear();
    }
    let program = remembered.entry(source.to_owned()).or_insert_with(|| parse(source.to_owned())).clone()?;
    drop(remembered);
    largest_value(&program, argument_bytes).ok_or("it could build a very large value")?;
    Ok(program)
}

fn parse(source: String) -> Compiled {
    let parse = move || {
        let program = environment(Dialect::Permission).compile(&source).map_err(|_| "it does not parse as CEL")?;
        if depth(program.expression()) > MAX_DEPTH {
            return Err(format!("it is nested over {MAX_DEPTH} deep"));
        }
        Ok(Arc::new(program.expression().clone()))
    };
    let parser = thread::Builder::new().stack_size(PARSER_STACK).spawn(parse).map_err(|error| error.to_string())?;
    parser.join().unwrap_or(Err("the parser failed on it".into()))
}

pub fn environment(dialect: Dialect) -> Arc<Env> {
    static ENVIRONMENTS: LazyLock<[Arc<Env>; 2]> = LazyLock::new(|| {
        [Dialect::Permission, Dialect::Constraint].map(|dialect| {
            let mut environment = Env::stdlib();
            environment.set_options(RuntimeOptions::default().with_max_iterations(MAX_ITERATIONS as u64));
            if dialect == Dialect::Permission {
                // Without the extension, its functions are unknown, and an expression that uses one is not run.
                let _ = environment.add_extension(extensions::strings);
            }
            Arc::new(environment)
        })
    });
    let [permission, constraint] = &*ENVIRONMENTS;
    if dialect == Dialect::Permission { permission.clone() } else { constraint.clone() }
}

/// Returns the expressions that stand directly in this one.
pub fn parts(expression: &IdedExpr) -> Vec<&IdedExpr> {
    match &expression.expr {
        Expr::Call(call) => call.target.as_deref().into_iter().chain(&call.args).collect(),
        Expr::Comprehension(each) => {
            vec![&each.iter_range, &each.accu_init, &each.loop_cond, &each.loop_step, &each.result]
        }
        Expr::List(list) => list.elements.iter().collect(),
        Expr::Map(map) => map.entries.iter().flat_map(|entry| parts_of_entry(&entry.expr)).collect(),
        Expr::Struct(fields) => fields.entries.iter().flat_map(|entry| parts_of_entry(&entry.expr)).collect(),
        Expr::Select(select) => vec![&select.operand],
        Expr::Ident(_) | Expr::Literal(_) | Expr::Unspecified => Vec::new(),
    }
}

fn parts_of_entry(entry: &EntryExpr) -> Vec<&IdedExpr> {
    match entry {
        EntryExpr::MapEntry(entry) => vec![&entry.key, &entry.value],
        EntryExpr::StructField(field) => vec![&field.value],
    }
}

fn depth(expression: &IdedExpr) -> usize {
    1 + parts(expression).into_iter().map(depth).max().unwrap_or(0)
}

/// Returns a bound on the size of the value, or `None` where some part could pass the limit.
///
/// The crate limits only loops, and a short chain of `map` or `replace` can double a string until memory ends.
fn largest_value(expression: &IdedExpr, variable_bytes: usize) -> Option<usize> {
    let of_parts = || parts(expression).into_iter().map(|part| largest_value(part, variable_bytes));
    let bytes = match &expression.expr {
        Expr::Literal(LiteralValue::String(_) | LiteralValue::Bytes(_)) => MAX_SOURCE_BYTES / 16,
        Expr::Ident(_) => variable_bytes,
        Expr::Comprehension(each) => {
            let range = largest_value(&each.iter_range, variable_bytes)?;
            let step = largest_value(&each.loop_step, range.max(variable_bytes))?;
            step.saturating_mul(range.min(MAX_ITERATIONS))
        }
        Expr::Call(call) => match call.func_name.as_str() {
            "replace" | "join" | "format" => {
                of_parts().try_fold(1, |product: usize, part| Some(product.saturating_mul(part?)))?
            }
            operators::LOGICAL_AND | operators::LOGICAL_OR => of_parts().sum::<Option<usize>>().map(|_| 1)?,
            _ => of_parts().sum::<Option<usize>>()?,
        },
        _ => of_parts().sum::<Option<usize>>()?,
    };
    Some(bytes.max(1)).filter(|bytes| *bytes <= MAX_VALUE_BYTES)
}
