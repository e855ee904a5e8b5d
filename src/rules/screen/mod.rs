//! Pages that the platform accepts, and that then break in front of the viewer.
//!
//! Each warning says what the viewer would see. A rule about a component holds only for the
//! platform's own: nothing is known of how one from a catalog file renders.

mod arguments;
mod bound_values;
mod cells;
mod controls;
mod data;
pub mod effects;
mod inputs;
mod layout;
mod memory;
mod numbers;
mod samples;

use super::{NodeRule, PageRule};
use crate::catalog::{Component, Kind};

pub const PAGE: &[PageRule] = &[
    bound_values::count,
    arguments::of_actions,
    memory::parameters_are_times,
    controls::chosen_options_are_set,
    controls::defaults_agree,
];

/// These rules run on any component with a binding, since the platform loads all of those.
pub const BOUND: &[NodeRule] =
    &[arguments::of_bindings, bound_values::fit_their_props, memory::kinds_exist, samples::fit_their_props];

pub fn rules_of(component: &Component) -> &'static [NodeRule] {
    match component.stock_kind() {
        Kind::Page => &[layout::rail_leaves_a_stage, layout::step_hooks_are_on_stage],
        Kind::Tabs => &[layout::open_tab_exists, layout::tabs_have_children],
        Kind::RawHtml => &[layout::html_never_shows],
        Kind::Select => &[controls::has_parameter, controls::value_is_an_option],
        Kind::DateRange => &[controls::has_parameter],
        Kind::Question => &[controls::choices_fit_kind],
        Kind::Button => &[inputs::button_needs_none],
        Kind::Notice => &[inputs::notice_needs_none],
        Kind::Form => &[inputs::form_sends_all, inputs::fields_are_used],
        Kind::Table => &[
            data::table_has_columns,
            data::column_keys_exist,
            inputs::rows_send_all,
            inputs::row_keys_are_inputs,
            numbers::in_rows,
            cells::hold_no_objects,
        ],
        Kind::Chart => &[data::chart_has_series, data::chart_keys_exist, numbers::in_chart, cells::series_hold_numbers],
        Kind::Hook | Kind::Steps | Kind::Heading | Kind::Grid | Kind::Other => &[],
    }
}
