//! Just enough JSON for the referee's messages.
#![allow(dead_code)]

use std::iter::Peekable;
use std::ops::Index;
use std::str::Chars;

/// A value that is missing or null reads as 0, false or empty.
#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        let fields = if let Json::Object(fields) = self { &fields[..] } else { &[] };
        fields.iter().find(|field| field.0 == key).map_or(&Json::Null, |field| &field.1)
    }
}

impl Json {
    pub fn parse(line: &str) -> Json {
        value(&mut line.chars().peekable()).expect("the referee's message is not JSON")
    }

    pub fn number(&self) -> f64 {
        if let Json::Number(number) = self { *number } else { 0.0 }
    }

    pub fn number_or(&self, fallback: f64) -> f64 {
        if let Json::Number(number) = self { *number } else { fallback }
    }

    pub fn int(&self) -> i64 {
        self.number() as i64
    }

    pub fn size(&self) -> usize {
        self.number() as usize
    }

    pub fn is_true(&self) -> bool {
        *self == Json::Bool(true)
    }

    pub fn text(&self) -> &str {
        if let Json::Text(text) = self { text } else { "" }
    }

    pub fn items(&self) -> &[Json] {
        if let Json::List(items) = self { items } else { &[] }
    }

    /// The items of a list, each through `read`.
    pub fn list<T>(&self, read: impl Fn(&Json) -> T) -> Vec<T> {
        self.items().iter().map(read).collect()
    }

    /// The value through `read`, unless it is null.
    pub fn maybe<T>(&self, read: impl Fn(&Json) -> T) -> Option<T> {
        (*self != Json::Null).then(|| read(self))
    }
}

/// The text as a JSON string.
pub fn quote(text: &str) -> String {
    let escape = |c: char| match c {
        '\0'..='\x1f' | '"' | '\\' => format!("\\u{:04x}", c as u32),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Passes over white space and separators, and gives the character that follows.
fn peek(chars: &mut Peekable<Chars>) -> Option<char> {
    while chars.next_if(|c| " \t\r\n,:".contains(*c)).is_some() {}
    chars.peek().copied()
}

fn value(chars: &mut Peekable<Chars>) -> Option<Json> {
    let first = peek(chars)?;
    if first == '"' {
        return string(chars).map(Json::Text);
    }
    if first == '[' || first == '{' {
        let (mut items, mut fields) = (Vec::new(), Vec::new());
        chars.next();
        while !"]}".contains(peek(chars)?) {
            if first == '[' {
                items.push(value(chars)?);
            } else {
                fields.push((string(chars)?, value(chars)?));
            }
        }
        chars.next();
        return Some(if first == '[' { Json::List(items) } else { Json::Object(fields) });
    }
    let word: String = std::iter::from_fn(|| chars.next_if(|c| !" ,]}".contains(*c))).collect();
    match first {
        'n' => Some(Json::Null),
        't' | 'f' => Some(Json::Bool(first == 't')),
        _ => word.parse().ok().map(Json::Number),
    }
}

fn string(chars: &mut Peekable<Chars>) -> Option<String> {
    let mut text = String::new();
    chars.next();
    loop {
        text.push(match chars.next()? {
            '"' => return Some(text),
            '\\' => match chars.next()? {
                // The referee writes only control characters this way.
                'u' => char::from_u32(u32::from_str_radix(&chars.take(4).collect::<String>(), 16).ok()?)?,
                c => "bfnrt".find(c).map_or(c, |i| b"\x08\x0c\n\r\t"[i] as char),
            },
            c => c,
        });
    }
}
