//! Parses tokens with `syn`, and records only the span of each syntax node.

use super::span::Span;
use super::token::{self, Token};
use std::collections::BTreeSet;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Pat, Token};

/// `syn` recurses, so text that may nest deeper than this is not parsed.
const MAX_NESTING_DEPTH: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node {
    Expr,
    Type,
    Pat,
    /// A statement or an item, with its attributes.
    Stmt,
    Block,
    /// Without its comma.
    Arm,
    /// A variant, or a field in a struct's declaration, literal or pattern.
    Member,
    /// The format string of a macro call.
    FormatString,
}

/// A function, a method, or a closure that is bound by a `let`.
pub struct Function {
    pub item: Span,
    pub name: usize,
    /// Each includes its type annotation, if any.
    pub parameters: Vec<Span>,
    pub return_type: Option<Span>,
    pub body: Span,
}

/// The names in `pattern` can be used within `scope`.
pub struct PatternScope {
    pub pattern: Span,
    pub scope: Span,
}

#[derive(Default)]
pub struct SyntaxIndex {
    /// For each token, the nodes that start there, longest first.
    pub nodes: Vec<Vec<(Node, Span)>>,
    pub functions: Vec<Function>,
    pub declarations: Vec<usize>,
    pub scopes: Vec<PatternScope>,
    /// The byte offset of each token.
    offsets: Vec<usize>,
    /// Every byte offset at which a node starts or ends.
    boundaries: BTreeSet<usize>,
    /// The end of the scope of a `let` at the position being visited.
    scope_end: usize,
}

impl SyntaxIndex {
    /// Also splits tokens that are not really one operator, such as the `>>` of `Vec<Vec<u8>>`.
    pub fn build(tokens: Vec<Token>) -> (Vec<Token>, Self) {
        let syntax = Self::parse(&tokens);
        let mut parts: Vec<Token> = Vec::new();
        for (token, &offset) in tokens.iter().zip(&syntax.offsets) {
            let mut start = 0;
            if !token::is_literal(token) {
                for boundary in syntax.boundaries.range(offset + 1..offset + token.len()) {
                    parts.push(token[start..boundary - offset].into());
                    start = boundary - offset;
                }
            }
            parts.push(token[start..].into());
        }
        if parts.len() == tokens.len() { (tokens, syntax) } else { Self::build(parts) }
    }

    fn parse(tokens: &[Token]) -> Self {
        let mut syntax = Self { nodes: vec![vec![]; tokens.len()], ..Self::default() };
        let mut text = String::new();
        for token in tokens {
            syntax.offsets.push(text.len());
            text.extend([token, " "]);
        }
        if estimate_max_depth(tokens) <= MAX_NESTING_DEPTH {
            if let Ok(program) = syn::parse_str(&text) {
                syntax.visit_file(&program);
            } else if let Ok(closure) = syn::parse_str(&text) {
                syntax.visit_expr(&closure);
            }
        }
        syntax
    }

    fn get_span(&self, syntax: &impl Spanned) -> Span {
        let bytes = syntax.span().byte_range();
        let token = |byte| self.offsets.partition_point(|&offset| offset < byte);
        Span::new(token(bytes.start), token(bytes.end))
    }

    fn add_node(&mut self, node: Node, syntax: &impl Spanned) -> Span {
        let bytes = syntax.span().byte_range();
        self.boundaries.extend([bytes.start, bytes.end]);
        let span = self.get_span(syntax);
        if span.start < span.end {
            self.nodes[span.start].push((node, span));
        }
        span
    }

    fn add_declaration(&mut self, name: &syn::Ident) {
        self.declarations.push(self.get_span(name).start);
    }

    fn add_scope(&mut self, pattern: Span, start: usize, end: usize) {
        self.scopes.push(PatternScope { pattern, scope: Span::new(start, end) });
    }

    fn visit_in_scope(&mut self, scope_end: usize, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope_end, scope_end);
        visit(self);
        self.scope_end = outer;
    }

    fn add_function(&mut self, item: Span, signature: &syn::Signature, body: &syn::Block) {
        let body = self.get_span(body);
        self.add_scope(self.get_span(&signature.paren_token.span.join()), body.start, body.end);
        self.add_declaration(&signature.ident);
        self.functions.push(Function {
            item,
            name: self.get_span(&signature.ident).start,
            parameters: signature.inputs.iter().map(|input| self.get_span(input)).collect(),
            return_type: self.get_return_type(&signature.output),
            body,
        });
    }

    fn get_return_type(&self, output: &syn::ReturnType) -> Option<Span> {
        match output {
            syn::ReturnType::Default => None,
            syn::ReturnType::Type(_, ty) => Some(self.get_span(ty)),
        }
    }
}

impl Visit<'_> for SyntaxIndex {
    fn visit_expr(&mut self, expr: &Expr) {
        let span = self.add_node(Node::Expr, expr);
        let mut scope_end = self.scope_end;
        match expr {
            Expr::If(branch) => scope_end = self.get_span(&branch.then_branch).end,
            Expr::While(_) => scope_end = span.end,
            Expr::Let(test) => self.add_scope(self.get_span(&test.pat), span.end, scope_end),
            Expr::ForLoop(for_loop) => {
                self.add_scope(
                    self.get_span(&for_loop.pat),
                    self.get_span(&for_loop.body).start,
                    span.end,
                );
            }
            Expr::Closure(closure) => {
                let body = self.get_span(&closure.body);
                self.add_scope(Span::new(span.start, body.start), body.start, body.end);
            }
            _ => {}
        }
        self.visit_in_scope(scope_end, |syntax| visit::visit_expr(syntax, expr));
    }

    fn visit_block(&mut self, block: &syn::Block) {
        let span = self.add_node(Node::Block, block);
        self.visit_in_scope(span.end, |syntax| visit::visit_block(syntax, block));
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        let pattern = match &arm.pat {
            Pat::Guard(guarded) => self.get_span(&guarded.pat),
            plain => self.get_span(plain),
        };
        let end = self.get_span(&arm.body).end;
        self.nodes[pattern.start].push((Node::Arm, Span::new(pattern.start, end)));
        self.add_scope(pattern, pattern.end, end);
        self.visit_in_scope(end, |syntax| visit::visit_arm(syntax, arm));
    }

    fn visit_local(&mut self, local: &syn::Local) {
        let item = self.get_span(local);
        self.add_scope(self.get_span(&local.pat), item.end, self.scope_end);
        if let (Pat::Ident(name), Some(init)) = (&local.pat, &local.init)
            && let Expr::Closure(closure) = &*init.expr
        {
            self.functions.push(Function {
                item,
                name: self.get_span(&name.ident).start,
                parameters: closure.inputs.iter().map(|input| self.get_span(input)).collect(),
                return_type: self.get_return_type(&closure.output),
                body: self.get_span(&closure.body),
            });
        }
        visit::visit_local(self, local);
    }

    fn visit_stmt(&mut self, statement: &syn::Stmt) {
        if !matches!(statement, syn::Stmt::Item(_)) {
            self.add_node(Node::Stmt, statement);
        }
        if let syn::Stmt::Macro(call) = statement {
            self.add_node(Node::Expr, &call.mac);
        }
        visit::visit_stmt(self, statement);
    }

    fn visit_item(&mut self, item: &syn::Item) {
        use syn::Item::*;
        let span = self.add_node(Node::Stmt, item);
        match item {
            Fn(function) => self.add_function(span, &function.sig, &function.block),
            Const(syn::ItemConst { ident, .. })
            | Enum(syn::ItemEnum { ident, .. })
            | Macro(syn::ItemMacro { ident: Some(ident), .. })
            | Mod(syn::ItemMod { ident, .. })
            | Static(syn::ItemStatic { ident, .. })
            | Struct(syn::ItemStruct { ident, .. })
            | Trait(syn::ItemTrait { ident, .. })
            | Type(syn::ItemType { ident, .. }) => self.add_declaration(ident),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_impl_item(&mut self, item: &syn::ImplItem) {
        let span = self.add_node(Node::Stmt, item);
        match item {
            syn::ImplItem::Fn(method) => self.add_function(span, &method.sig, &method.block),
            syn::ImplItem::Const(constant) => self.add_declaration(&constant.ident),
            _ => {}
        }
        visit::visit_impl_item(self, item);
    }

    fn visit_trait_item_fn(&mut self, method: &syn::TraitItemFn) {
        let span = self.add_node(Node::Stmt, method);
        match &method.default {
            Some(body) => self.add_function(span, &method.sig, body),
            None => self.add_declaration(&method.sig.ident),
        }
        visit::visit_trait_item_fn(self, method);
    }

    fn visit_type(&mut self, ty: &syn::Type) {
        self.add_node(Node::Type, ty);
        visit::visit_type(self, ty);
    }

    fn visit_type_param(&mut self, parameter: &syn::TypeParam) {
        self.add_declaration(&parameter.ident);
        visit::visit_type_param(self, parameter);
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        if !matches!(pattern, Pat::Type(_) | Pat::Guard(_)) {
            self.add_node(Node::Pat, pattern);
        }
        visit::visit_pat(self, pattern);
    }

    fn visit_variant(&mut self, variant: &syn::Variant) {
        self.add_node(Node::Member, variant);
        self.add_declaration(&variant.ident);
        visit::visit_variant(self, variant);
    }

    fn visit_field(&mut self, field: &syn::Field) {
        self.add_node(Node::Member, field);
        field.ident.iter().for_each(|name| self.add_declaration(name));
        visit::visit_field(self, field);
    }

    fn visit_field_value(&mut self, field: &syn::FieldValue) {
        self.add_node(Node::Member, field);
        visit::visit_field_value(self, field);
    }

    fn visit_field_pat(&mut self, field: &syn::FieldPat) {
        self.add_node(Node::Member, field);
        visit::visit_field_pat(self, field);
    }

    /// `syn` leaves a macro's arguments as tokens, so this tries the standard macros' grammars.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = || call.tokens.clone();
        let parse_matches = |input: ParseStream| {
            let (value, _) = (input.parse::<Expr>()?, input.parse::<Token![,]>()?);
            Ok((value, Pat::parse_multi(input)?))
        };
        if call.path.is_ident("matches")
            && let Ok((value, pattern)) = parse_matches.parse2(arguments())
        {
            self.visit_expr(&value);
            self.visit_pat(&pattern);
        } else if let Ok(list) = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(arguments())
        {
            let is_string = |argument: &&Expr| {
                matches!(argument, Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(_), .. }))
            };
            if let Some(template) = list.iter().find(is_string)
                && !call.path.is_ident("vec")
            {
                self.add_node(Node::FormatString, template);
            }
            list.iter().for_each(|argument| self.visit_expr(argument));
        } else if let Ok(statements) = syn::Block::parse_within.parse2(arguments()) {
            for statement in &statements {
                visit::visit_stmt(self, statement);
            }
        }
    }
}

/// Returns an upper bound on the nesting depth.
/// No syntax nests without a bracket, an operator or a keyword, nor across a semicolon.
fn estimate_max_depth(tokens: &[Token]) -> usize {
    let (mut depth, mut max_depth) = (0, 0);
    let mut open_depths = Vec::new();
    for token in tokens {
        match &**token {
            "(" | "[" | "{" => {
                depth += 1;
                open_depths.push(depth);
            }
            ")" | "]" | "}" => depth = open_depths.pop().unwrap_or(0),
            ";" => depth = open_depths.last().copied().unwrap_or(0),
            "," => {}
            other => depth += usize::from(!token::is_name(other) && !token::is_literal(other)),
        }
        max_depth = max_depth.max(depth);
    }
    max_depth
}
