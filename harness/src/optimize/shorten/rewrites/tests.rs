use super::*;
use crate::optimize::syntax::token::{join, split};

const EXAMPLES: &str = include_str!("../../../../tests/fixtures/shorten/rewrites.txt");

fn to_entry(code: &str) -> String {
    let code = code.replace('⏎', "\n");
    let is_entry = code.contains("fn main") || code.starts_with('|');
    join(&split(&if is_entry { code } else { format!("fn main(){{{code}}}") }))
}

#[test]
fn every_example_is_proposed_with_its_soundness_and_every_pass_has_one() {
    let (mut unused_passes, mut errors) = (Vec::from_iter(0..list_passes().count()), Vec::new());
    for example in
        EXAMPLES.lines().filter(|line| !line.is_empty() && !line.starts_with("# ") && *line != "#")
    {
        let [before, arrow, after] = *example.split("  ").collect::<Vec<_>>() else {
            panic!("malformed: {example}")
        };
        let (tree, expected) = (Tree::parse(&to_entry(before)), to_entry(after));
        let mut claims = Vec::new();
        for (index, (.., pass)) in list_passes().enumerate() {
            for (edit, soundness) in pass.find_edits(&tree) {
                if join(&edit.apply(&tree)) == expected {
                    unused_passes.retain(|&other| other != index);
                    claims.push(soundness);
                }
            }
        }
        let claim =
            claims.iter().min().map(|&soundness| ["==>", "=?>", "~~>", "~~>"][soundness as usize]);
        errors.extend((claim != Some(arrow)).then(|| format!("got {claim:?} for {example}")));
    }
    assert!(errors.is_empty(), "{errors:#?}");
    assert!(unused_passes.is_empty(), "no example for {unused_passes:?} of `list_passes`");
}

#[test]
fn patterns_match_only_whole_expressions() {
    let tree = Tree::parse("|x|if a{if b{f(x)*x+x}}else{0}");
    for pattern in ["($a)", "$a+$a", "if $a{if $b{$any}}"] {
        assert!(tree.find_matches(pattern).is_empty(), "{pattern}");
    }
}
