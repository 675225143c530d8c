//! Enums with data, trait objects, closures, `async` and unwinding.

use std::collections::BTreeMap;
use std::fmt::Debug;

#[derive(Debug)]
pub enum Token<'a> {
    Word(&'a str),
    Number { value: i128, scale: Option<f32> },
}

pub fn tokens(text: &str) -> BTreeMap<usize, Box<dyn Debug + '_>> {
    let token =
        |word| str::parse(word).map_or(Token::Word(word), |value| Token::Number { value, scale: None });
    text.split(' ').map(|word| Box::new(token(word)) as _).enumerate().collect()
}

pub fn later(text: String) -> std::pin::Pin<Box<dyn Future<Output = usize>>> {
    Box::pin(async move { std::future::ready(text.len()).await + tokens(&text).len() })
}
