//! The body that `curl -F` sends.

use toolcrib_format::effect::short_digest;

use super::Failure;
use super::options::Input;

/// The types that curl knows by a file's ending.
const TYPES: [(&str, &str); 10] = [
    ("gif", "image/gif"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("png", "image/png"),
    ("svg", "image/svg+xml"),
    ("txt", "text/plain"),
    ("htm", "text/html"),
    ("html", "text/html"),
    ("pdf", "application/pdf"),
    ("xml", "application/xml"),
];

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A"))
}

/// One part, with its headers.
fn part(option: &str, given: &str, input: &Input) -> Result<Vec<u8>, Failure> {
    let unsupported = || Failure::Unsupported(format!("the form field {given:?}"));
    let (name, value) = given.split_once('=').ok_or_else(unsupported)?;
    let (mut filename, mut kind, mut content) = (None, None, Vec::from(value));
    if option == "form" {
        let mut pieces = value.split(';');
        let first = pieces.next().unwrap_or_default();
        if first.trim_start_matches(['@', '<']).starts_with(['"', '(']) {
            return Err(unsupported());
        }
        content = first.strip_prefix(['@', '<']).map_or(Ok(first.into()), |file| input.read(file))?;
        filename = first.strip_prefix('@').and_then(|file| file.rsplit('/').next());
        for piece in pieces {
            match piece.trim_start().split_once('=') {
                Some(("type", own)) => kind = Some(own),
                Some(("filename", own)) => filename = Some(own.trim_matches('"')),
                _ => return Err(unsupported()),
            }
        }
    }
    let mut head = format!("Content-Disposition: form-data; name={}", quoted(name));
    if let Some(filename) = filename {
        head += &format!("; filename={}", quoted(filename));
        let ending = filename.rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_lowercase());
        kind = kind.or(Some(TYPES.iter().find(|(own, _)| *own == ending).map_or("application/octet-stream", |(_, kind)| kind)));
    }
    head.extend(kind.map(|kind| format!("\r\nContent-Type: {kind}")));
    Ok([head.as_bytes(), b"\r\n\r\n", &content].concat())
}

/// Answers with the body and its content type. The boundary is a digest of the parts, and so is in none of them.
pub(super) fn multipart(fields: &[(&str, String)], input: &Input) -> Result<(Vec<u8>, String), Failure> {
    let parts = fields.iter().map(|(option, given)| part(option, given, input)).collect::<Result<Vec<_>, _>>()?;
    let boundary = format!("------------------------{}", short_digest(&parts.concat()));
    let mut body = Vec::new();
    for part in parts {
        body.extend([b"--", boundary.as_bytes(), b"\r\n", &part, b"\r\n"].concat());
    }
    body.extend(format!("--{boundary}--\r\n").bytes());
    Ok((body, format!("multipart/form-data; boundary={boundary}")))
}
