//! Inlines functions and methods, or converts them to closures.

use super::inline::{preserve_type, split_borrow, substitute};
use crate::optimize::shorten::names;
use crate::optimize::shorten::proposal::Soundness;
use crate::optimize::syntax::{Edit, Function, Node, Span, Tree, token};

/// Each trait method, and the generic method through which it is usually called.
const CONVERSIONS: [(&str, &str); 3] =
    [("from_str", "parse"), ("from", "into"), ("try_from", "try_into")];

/// A function with its call sites.
struct Callee<'a> {
    tree: &'a Tree,
    function: &'a Function,
    /// The `Self` type of a method.
    owner: Option<&'a str>,
    /// What is removed with it: itself, or its `impl` if that has no other function.
    item: Span,
    parameters: Vec<Parameter>,
    calls: Vec<Call>,
}

struct Parameter {
    pattern: String,
    annotation: String,
    /// `None` unless the pattern is one immutable variable.
    uses: Option<Vec<usize>>,
}

pub struct Call {
    pub span: Span,
    /// A receiver comes first. `None` if the function is passed by name.
    arguments: Option<Vec<String>>,
}

/// Which arguments replace their parameter in an inlined body. The others are bound by `let`.
#[derive(Clone, Copy, PartialEq)]
enum Substitution {
    None,
    WithoutCalls,
    /// Also those with calls, if their parameter is used once. This may reorder side effects.
    SingleUse,
}

pub fn find_calls(tree: &Tree, function: &Function) -> Vec<Call> {
    Callee::new(tree, function).calls
}

pub fn inline_functions(tree: &Tree) -> Vec<(Edit, Soundness)> {
    let mut edits = Vec::new();
    for callee in Callee::find_all(tree) {
        if tree.contains_token(callee.function.body, "return") {
            continue;
        }
        for substitution in
            [Substitution::SingleUse, Substitution::WithoutCalls, Substitution::None]
        {
            let mut edit = Edit::delete(callee.item);
            for call in &callee.calls {
                let body = callee.format_inlined_call(call, substitution);
                edit.replace(call.span, &tree.parenthesize(call.span, &body));
            }
            let is_sound = substitution == Substitution::None && callee.is_movable();
            edits.push((edit, Soundness::type_dependent_if(is_sound)));
        }
    }
    edits
}

/// A variable that every call passes may also be captured, in place of its parameter.
pub fn convert_to_closures(tree: &Tree) -> Vec<(Edit, Soundness)> {
    let mut edits = Vec::new();
    for callee in Callee::find_all(tree) {
        let count = callee.parameters.len();
        let captures: Vec<_> = (0..count).map(|index| callee.find_common_argument(index)).collect();
        if tree.get_previous(callee.function.name) == "fn" {
            let soundness = Soundness::type_dependent_if(callee.is_movable());
            edits.extend(
                callee.convert_to_closure(&vec![None; count]).map(|edit| (edit, soundness)),
            );
        }
        if captures.iter().any(Option::is_some) {
            edits.extend(
                callee.convert_to_closure(&captures).map(|edit| (edit, Soundness::Heuristic)),
            );
        }
    }
    edits
}

impl<'a> Callee<'a> {
    fn find_all(tree: &'a Tree) -> impl Iterator<Item = Self> {
        let callees = tree.functions.iter().map(|function| Self::new(tree, function));
        callees.filter(|callee| !callee.calls.is_empty())
    }

    fn new(tree: &'a Tree, function: &'a Function) -> Self {
        let mut impls = tree.find_matches("impl $any{$stmts}").into_iter();
        let block = impls.find(|block| block["stmts"].covers(function.item));
        let others = || tree.functions.iter().filter(|other| !function.item.contains(other.name));
        let item = match &block {
            Some(block) if !others().any(|other| block.span.contains(other.name)) => block.span,
            _ => function.item,
        };
        let owner = block.map(|block| &tree[block["any"].end - 1]);
        let mut callee = Self { tree, function, owner, item, parameters: vec![], calls: vec![] };
        callee.parameters =
            function.parameters.iter().map(|&span| callee.parse_parameter(span)).collect();

        let mut uses = tree.find_uses(function.name);
        if let Some((_, alias)) = CONVERSIONS.iter().find(|(name, _)| *name == &tree[function.name])
        {
            // A turbofish for another type selects another implementation.
            let is_for_owner =
                |&index: &usize| &tree[index + 1] != "::" || owner == Some(&tree[index + 3]);
            uses.extend(tree.find_token(alias).into_iter().filter(is_for_owner));
        }
        uses.retain(|&index| !function.item.contains(index));
        callee.calls = uses.into_iter().filter_map(|index| callee.parse_call(index)).collect();
        callee
    }

    /// Returns whether the body means the same at any call site. Methods are resolved by name
    /// alone, closures capture state, and `?` and `static` belong to the enclosing function.
    fn is_movable(&self) -> bool {
        let (tree, function) = (self.tree, self.function);
        self.owner.is_none()
            && tree.get_previous(function.name) == "fn"
            && tree.declarations.iter().filter(|&&index| tree[index] == tree[function.name]).count()
                == 1
            && !["?", "static", "self"]
                .iter()
                .any(|token| tree.contains_token(function.item, token))
    }

    fn parse_parameter(&self, span: Span) -> Parameter {
        let tree = self.tree;
        let Some(pattern) = tree.find_nodes_at(Node::Pat, span.start).next() else {
            let uses = self.function.body.range().filter(|&index| &tree[index] == "self").collect();
            let annotation =
                format!(":{}{}", self.get_receiver_borrow(), self.owner.unwrap_or_default());
            return Parameter {
                pattern: names::local_placeholder("self"),
                annotation,
                uses: Some(uses),
            };
        };
        let binding = tree.get_binding(pattern.start).filter(|_| pattern.token_count() == 1);
        Parameter {
            pattern: tree.get_text(pattern),
            annotation: self.replace_local_types().get_text(tree, Span::new(pattern.end, span.end)),
            uses: binding.map(|binding| binding.uses.clone()),
        }
    }

    fn get_receiver_borrow(&self) -> &str {
        let is_receiver = |borrow: &&str| {
            let receiver = self.function.parameters.first();
            receiver
                .is_some_and(|&span| self.tree.match_span(span, &format!("{borrow}self")).is_some())
        };
        ["&", "&mut "].into_iter().find(is_receiver).unwrap_or_default()
    }

    fn parse_call(&self, index: usize) -> Option<Call> {
        let tree = self.tree;
        let span = tree.find_enclosing(Node::Expr, Span::single(index))?;
        let is_method_call =
            tree.get_previous(index) == "." && matches!(&tree[index + 1], "(" | "::");
        let is_path = span.end == index + 1
            && match self.owner {
                Some(owner) => {
                    tree.get_previous(index) == "::" && [owner, "Self"].contains(&&tree[index - 2])
                }
                None => span.start == index,
            };
        if is_path && &tree[index + 1] != "(" {
            return Some(Call { span, arguments: None });
        }
        let list = tree.get_group((index..=span.end).find(|&index| &tree[index] == "(")?);
        let receiver = is_method_call.then(|| {
            self.get_receiver_borrow().to_owned() + &tree.get_text(Span::new(span.start, index - 1))
        });
        let others = tree.find_children(Node::Expr, list.inner());
        let arguments = Vec::from_iter(
            receiver.into_iter().chain(others.iter().map(|&span| tree.get_text(span))),
        );
        let is_call = (is_path || is_method_call && self.owner.is_some())
            && arguments.len() == self.parameters.len();
        is_call.then(|| Call { span: Span::new(span.start, list.end), arguments: Some(arguments) })
    }

    /// Replaces `Self` and the type parameters, which are undefined outside the function.
    fn replace_local_types(&self) -> Edit {
        let (tree, function) = (self.tree, self.function);
        let signature = Span::new(function.name + 1, function.body.start);
        let generics = tree.declarations.iter().filter(|&&index| signature.contains(index));
        let generics: Vec<_> = generics.map(|&index| &tree[index]).collect();
        let indexes = function.item.range();
        Edit::default()
            .and_each(indexes.clone().filter(|&index| generics.contains(&&tree[index])), "_")
            .and_each(
                indexes.filter(|&index| &tree[index] == "Self"),
                self.owner.unwrap_or_default(),
            )
    }

    /// Returns the body, with each parameter that has one of `values` replaced by it.
    fn format_body(&self, values: &[Option<&str>]) -> String {
        let (tree, &Function { body, return_type, .. }) = (self.tree, self.function);
        let mut edit = self.replace_local_types();
        if let Some(return_type) = return_type {
            edit.merge(&preserve_type(tree, body, &edit.get_text(tree, return_type)));
        }
        for (parameter, value) in self.parameters.iter().zip(values) {
            for &index in parameter.uses.iter().flatten() {
                substitute(tree, &mut edit, index, value.unwrap_or(&parameter.pattern));
            }
        }
        let has_braces = tree.is_node(Node::Block, body) && tree.is_node(Node::Expr, body.inner());
        edit.get_text(tree, if has_braces { body.inner() } else { body })
    }

    fn format_closure(&self, captures: &[Option<&str>]) -> String {
        let kept = self.parameters.iter().zip(captures).filter(|(_, value)| value.is_none());
        let list = Vec::from_iter(kept.map(|(kept, _)| kept.pattern.clone() + &kept.annotation));
        format!("|{}|{}", list.join(","), self.format_body(captures))
    }

    fn format_inlined_call(&self, call: &Call, substitution: Substitution) -> String {
        let Some(arguments) = &call.arguments else {
            return self.format_closure(&vec![None; self.parameters.len()]);
        };
        let (mut lets, mut values) = (String::new(), Vec::new());
        for (Parameter { pattern, annotation, uses }, argument) in
            self.parameters.iter().zip(arguments)
        {
            let is_substituted = uses.as_ref().is_some_and(|uses| match substitution {
                Substitution::None => false,
                Substitution::SingleUse if uses.len() == 1 => true,
                _ => !argument.contains('('),
            });
            if !is_substituted {
                let annotation = if substitution == Substitution::None { annotation } else { "" };
                lets += &format!("let {pattern}{annotation}={argument};");
            }
            values.push(is_substituted.then_some(&**argument));
        }
        let body = self.format_body(&values);
        if lets.is_empty() { body } else { format!("{{{lets}{body}}}") }
    }

    /// Returns the variable that every call passes as argument `index`, if there is one.
    fn find_common_argument(&self, index: usize) -> Option<&str> {
        let mut arguments = self.calls.iter().map(|call| Some(&*call.arguments.as_ref()?[index]));
        let first = arguments.next()??;
        let is_variable = matches!(&split_borrow(first).1[..], [name] if token::is_name(name));
        let is_common = arguments.all(|other| other == Some(first));
        (is_variable && is_common && self.parameters[index].uses.is_some()).then_some(first)
    }

    fn convert_to_closure(&self, captures: &[Option<&str>]) -> Option<Edit> {
        let name = names::local_placeholder(&self.tree[self.function.name]);
        let call_starts = Vec::from_iter(self.calls.iter().map(|call| call.span.start));
        let is_mutable = captures.iter().flatten().any(|value| split_borrow(value).0.len() == 2);
        let keyword = if is_mutable { "let mut" } else { "let" };
        let definition = format!("{keyword} {name}={};", self.format_closure(captures));
        let mut edit =
            Edit::delete(self.item).and(self.tree.find_insertion_point(&call_starts)?, &definition);
        for call in &self.calls {
            let list = call.arguments.as_ref().map(|arguments| {
                let kept = arguments.iter().zip(captures).filter(|(_, value)| value.is_none());
                format!("({})", Vec::from_iter(kept.map(|(argument, _)| &**argument)).join(","))
            });
            edit.replace(call.span, &format!("{name}{}", list.unwrap_or_default()));
        }
        Some(edit)
    }
}
