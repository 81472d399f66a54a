//! Lines of JSON-RPC as peers really write them. The MCP library passes over a line that it cannot read, so whoever
//! waits for its id would wait for ever. This puts a line that it can read in that one's place.

mod outline;

use std::io::{self, Cursor};
use std::pin::Pin;
use std::sync::LazyLock;
use std::task::{Context, Poll, ready};

use regex::{Captures, Regex};
use serde::Deserializer;
use serde::de::{DeserializeOwned, IgnoredAny, MapAccess, Visitor};
use serde_json::{Value, json};
use tokio::io::{AsyncBufRead, AsyncRead, BufReader, ReadBuf};

/// The method of what stands for a request that cannot be read. Its one parameter is `why`.
pub const UNREADABLE: &str = "toolcrib/unreadable";
const INTERNAL_ERROR: i32 = -32603;
/// Of a longer line only the outline is tried, since the MCP library is about to hold all of it.
const READ_WHOLE_UP_TO: usize = 1 << 20;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// A peer's output, in which each line that has an id can be read.
pub struct ReadableLines<R> {
    input: BufReader<R>,
    make_readable: fn(Vec<u8>) -> Vec<u8>,
    longest: usize,
    line: Vec<u8>,
    /// The line under way is longer than `longest`, and is passed on as it is.
    is_too_long: bool,
    ready: Cursor<Vec<u8>>,
}

impl<R: AsyncRead> ReadableLines<R> {
    /// `Message` is what each line is read as.
    pub fn new<Message: DeserializeOwned>(input: R, longest: usize) -> Self {
        Self::with(input, longest, readable::<Message>)
    }

    /// For lines that are no messages themselves, such as those of an event stream. Each is only made UTF-8.
    pub fn of_text(input: R, longest: usize) -> Self {
        Self::with(input, longest, |line| String::from_utf8_lossy(&line).into_owned().into_bytes())
    }

    fn with(input: R, longest: usize, make_readable: fn(Vec<u8>) -> Vec<u8>) -> Self {
        Self {
            input: BufReader::new(input),
            make_readable,
            longest,
            line: Vec::new(),
            is_too_long: false,
            ready: Cursor::default(),
        }
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for ReadableLines<R> {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let own = self.get_mut();
        while own.ready.position() == own.ready.get_ref().len() as u64 {
            own.ready = Cursor::default();
            let arrived = ready!(Pin::new(&mut own.input).poll_fill_buf(context))?;
            if arrived.is_empty() {
                return Poll::Ready(Ok(()));
            }
            let end = memchr::memchr(b'\n', arrived);
            let taken = end.map_or(arrived.len(), |end| end + 1);
            own.line.extend(&arrived[..taken]);
            Pin::new(&mut own.input).consume(taken);
            own.is_too_long |= own.line.len() > own.longest;
            if own.is_too_long {
                own.ready = Cursor::new(std::mem::take(&mut own.line));
                own.is_too_long = end.is_none();
            } else if end.is_some() {
                own.ready = Cursor::new((own.make_readable)(std::mem::take(&mut own.line)));
            }
        }
        Pin::new(&mut own.ready).poll_read(context, buffer)
    }
}

/// What could be read of a message, up to its fault.
#[derive(Default)]
struct Head {
    id: Option<Value>,
    is_request: bool,
    /// It names the protocol, or has a result or an error.
    is_message: bool,
}

impl<'de> Visitor<'de> for &mut Head {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a message")
    }

    fn visit_map<Fields: MapAccess<'de>>(self, mut fields: Fields) -> Result<(), Fields::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            self.is_request |= key == "method" || key == "params";
            self.is_message |= ["jsonrpc", "result", "error"].contains(&key.as_str());
            if key == "id" {
                self.id = Some(fields.next_value()?);
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

impl Head {
    fn of(text: &str) -> Self {
        // The TypeScript SDK writes the id last.
        static LAST_ID: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#""id"\s*:\s*(-?\d+|"[^"]*")\s*(,\s*"jsonrpc"\s*:\s*"2.0"\s*)?\}\s*$"#));
        let mut head = Self::default();
        if serde_json::Deserializer::from_str(text).deserialize_map(&mut head).is_err() && head.id.is_none() {
            head.id = LAST_ID.captures(text).and_then(|found| serde_json::from_str(&found[1]).ok());
        }
        head
    }
}

/// With U+FFFD for each half of a surrogate pair, which a text that was cut in JavaScript or Python may hold.
fn without_lone_surrogates(text: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\\\\|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|(\\u[dD][89a-fA-F][[:xdigit:]]{2})")
    });
    let mended = |found: &Captures| found.get(1).map_or(&found[0], |_| "\u{fffd}").to_owned();
    ESCAPE.replace_all(text, mended).into_owned()
}

/// A response loses its broken characters. A request is never guessed at, since a tool would act on it.
pub fn readable<Message: DeserializeOwned>(line: Vec<u8>) -> Vec<u8> {
    let bytes = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&line);
    let read = match bytes.len() > READ_WHOLE_UP_TO {
        true => outline::of(bytes).and_then(Message::deserialize),
        false => serde_json::from_slice::<Message>(bytes),
    };
    let Err(error) = read else { return line };
    let text = String::from_utf8_lossy(bytes);
    let Head { id, is_request, is_message } = Head::of(&text);
    let Some(id) = id.filter(|id| id.is_string() || id.is_i64()) else { return line };
    let mended = without_lone_surrogates(&text);
    let why = match error.classify() {
        _ if mended.as_bytes() != bytes => "a text in it holds half a character, or is not UTF-8".to_owned(),
        serde_json::error::Category::Data => {
            "it is not a JSON-RPC 2.0 message with an object as its parameters".to_owned()
        }
        _ => error.to_string(),
    };
    let stand_in = if is_request || !is_message {
        json!({"jsonrpc": "2.0", "id": id, "method": UNREADABLE, "params": {"why": why}})
    } else if serde_json::from_str::<Message>(&mended).is_ok() {
        return mended.into_bytes();
    } else {
        let message = format!("the answer cannot be read: {why}");
        json!({"jsonrpc": "2.0", "id": id, "error": {"code": INTERNAL_ERROR, "message": message}})
    };
    format!("{stand_in}\n").into_bytes()
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncReadExt;

    use super::*;

    fn read(line: &str) -> Value {
        serde_json::from_slice(&readable::<Value>(line.into())).unwrap()
    }

    #[test]
    fn a_response_keeps_all_but_its_half_characters() {
        let response = read(r#"{"id": 1, "result": "\ud83d\ude00 \\ud83d \ud83d \ude00"}"#);
        assert_eq!(response["result"], "😀 \\ud83d \u{fffd} \u{fffd}");
    }

    #[test]
    fn an_id_is_found_before_a_fault_and_after_it() {
        for line in [r#"{"id": 7, "method": "m", "params": NaN}"#, r#"{"method": "m", "params": [NaN], "id": 7}"#] {
            assert_eq!((&read(line)["id"], &read(line)["method"]), (&json!(7), &json!(UNREADABLE)));
        }
        assert_eq!(read(r#"{"id": "a", "result": Infinity}"#)["error"]["code"], INTERNAL_ERROR);
    }

    #[tokio::test]
    async fn other_lines_pass_as_they_are() {
        let input = format!("starting\n{{\"id\": 1}}\n{{\"id\": 2, {}\n{{}}\n", "x".repeat(20_000));
        let mut output = String::new();
        ReadableLines::new::<Value>(input.as_bytes(), 100).read_to_string(&mut output).await.unwrap();
        assert_eq!(output, input);
    }
}
