//! The source of a program that evaluates expressions on their tables.

use crate::table::Table;
use crate::types::Type;

/// Returns a program that prints one line for each table and expression text: the result on each
/// row, as an `i128`. The optimizer cannot see the variables' values.
pub fn format_program(checks: &[(&Table, &str)]) -> String {
    let mut program = String::from(
        "#[inline(never)]
fn print_results(rows: &[&[i128]], evaluate: fn(&[i128]) -> i128) {
    for row in std::hint::black_box(rows) {
        print!(\"{} \", evaluate(row));
    }
    println!();
}
fn main() {
",
    );
    for (Table { variables, target_type, targets }, text) in checks {
        let get_row = |row: usize| variables.iter().map(|column| column.values[row]).collect();
        let rows: Vec<Vec<_>> = (0..targets.len()).map(get_row).collect();
        let rows: String = rows.iter().map(|values| format!("&{values:?},")).collect();
        let (mut parameters, mut arguments) = (String::new(), String::new());
        for (index, variable) in variables.iter().enumerate() {
            parameters += &format!("{}: {},", variable.name, variable.value_type);
            arguments += &match variable.value_type {
                Type::Bool => format!("row[{index}] != 0,"),
                _ => format!("row[{index}] as _,"),
            };
        }
        program += &format!(
            "    print_results(&[{rows}], |row| {{
        fn evaluate({parameters}) -> {target_type} {{ {text} }}
        evaluate({arguments}) as i128
    }});
"
        );
    }
    program + "}\n"
}
