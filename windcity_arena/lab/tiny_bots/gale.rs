// Answers each decision with its first option, and insures nothing.
use std::io::BufRead;

fn main() {
    let mut lines = std::io::stdin().lock().lines().map(Result::unwrap);
    lines.next();
    println!(r#"{{"ready":true}}"#);
    for line in lines {
        let insures = line.contains(r#""kind":"insure""#) || line.contains(r#""kind":"renew""#);
        let options = line.split_once(r#""options":["#).unwrap().1;
        let answer = if insures { "[" } else { options.split_once(']').unwrap().0 };
        println!(r#"{{"answer":{answer}]}}"#);
    }
}
