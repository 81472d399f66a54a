//! `curl`, through the host's rules for HTTP. It does what the real one does, or ends the call.

mod form;
mod options;

use std::path::Path;
use std::time::{Duration, Instant};

use options::{Input, Options};
use toolcrib_format::{CallError, codes};
use toolcrib_shell::protocol::CommandExit;

use crate::capabilities::files::file_error;
use crate::capabilities::http;
use crate::disk::parent;
use crate::host::Host;
use crate::net::{Response, header};

const PASSING_STATUSES: [u16; 6] = [408, 429, 500, 502, 503, 504];

pub(super) enum Failure {
    /// What the real one has, and this one lacks.
    Unsupported(String),
    Call(Box<CallError>),
}

/// How the command ended, and what it printed. With an error, that is why.
pub(super) struct Done {
    pub exit: CommandExit,
    pub stdout: Vec<u8>,
    pub error: Option<CallError>,
}

/// One try, with the redirects that it followed.
#[derive(Default)]
struct Transfer {
    responses: Vec<Response>,
    url: String,
    error: Option<CallError>,
    has_too_many_redirects: bool,
}

impl From<CallError> for Failure {
    fn from(error: CallError) -> Self {
        Self::Call(Box::new(error))
    }
}

fn path(host: &Host, cwd: &Path, file: &str) -> String {
    host.places.expand(&super::files::text(&cwd.join(file)))
}

/// The status that curl gives for a failure.
pub(super) fn status(error: &CallError) -> i32 {
    match error.code.as_str() {
        codes::TIMEOUT => 28,
        codes::FILE_NOT_FOUND | codes::FILE_ERROR => 26,
        codes::INVALID_INPUT => 3,
        _ if error.message.contains("could not be resolved") => 6,
        _ => 7,
    }
}

async fn transfer(host: &Host, options: &Options, mut request: crate::net::Request) -> Transfer {
    let mut done = Transfer::default();
    loop {
        done.url.clone_from(&request.url);
        let response = match http::send(host, request.clone()).await {
            Ok(response) => response,
            Err(error) => return Transfer { error: Some(error), ..done },
        };
        let redirects = if options.location { http::redirect(host, &mut request, &response) } else { Ok(false) };
        done.responses.push(response);
        match redirects {
            Ok(true) if done.responses.len() as u32 > options.max_redirs => {
                return Transfer { has_too_many_redirects: true, ..done };
            }
            // A method that was named stays, though the body goes.
            Ok(true) => {
                request.method = options.request.as_ref().map_or(request.method, |method| method.to_uppercase())
            }
            ended => return Transfer { error: ended.err(), ..done },
        }
    }
}

/// Tries again after an error that may pass, as often as `--retry` says.
async fn transfer_with_retries(host: &Host, options: &Options, request: crate::net::Request) -> Transfer {
    let started = Instant::now();
    let mut attempt = 0;
    loop {
        let done = transfer(host, options, request.clone()).await;
        let status = done.responses.last().map_or(0, |response| response.status);
        let may_pass = match done.error.as_ref().map(|error| error.code.as_str()) {
            Some(codes::TIMEOUT) => true,
            Some(codes::BACKEND_CONNECTION_FAILED) => options.retry_connrefused || options.retry_all_errors,
            Some(_) => false,
            None => PASSING_STATUSES.contains(&status) || options.retry_all_errors && options.fail && status >= 400,
        };
        let is_late =
            options.retry_max_time.is_some_and(|seconds| seconds > 0 && started.elapsed().as_secs() >= seconds);
        if !may_pass || is_late || attempt == options.retry {
            return done;
        }
        let asked = done.responses.last().and_then(|response| header(&response.headers, "retry-after")?.parse().ok());
        let pause = asked.or(options.retry_delay.filter(|seconds| *seconds > 0)).unwrap_or(1 << attempt.min(9));
        tokio::time::sleep(Duration::from_secs(pause.min(86_400))).await;
        attempt += 1;
    }
}

/// The host does not keep the letter case of headers' names, so they are written as most servers write them.
fn head(response: &Response) -> String {
    let reason = reqwest::StatusCode::from_u16(response.status).ok().and_then(|status| status.canonical_reason());
    let capitalised = |word: &str| word.get(..1).unwrap_or_default().to_uppercase() + word.get(1..).unwrap_or_default();
    let line = |(name, value): &(String, String)| {
        format!("{}: {value}\r\n", name.split_inclusive('-').map(capitalised).collect::<String>())
    };
    format!(
        "HTTP/1.1 {} {}\r\n{}\r\n",
        response.status,
        reason.unwrap_or_default(),
        response.headers.iter().map(line).collect::<String>()
    )
}

fn write_out(format: &str, done: &Transfer, seconds: f64, exit: i32) -> Result<String, Failure> {
    let last = done.responses.last().filter(|_| done.error.is_none());
    let header = |name: &str| last.and_then(|response| header(&response.headers, name)).unwrap_or_default().to_owned();
    let variable = |name: &str| match name {
        "http_code" | "response_code" => Some(format!("{:03}", last.map_or(0, |response| response.status))),
        "url_effective" => Some(last.map_or(&done.url, |response| &response.url).clone()),
        "content_type" => Some(header("content-type")),
        "size_download" => Some(last.map_or(0, |response| response.body.len()).to_string()),
        "num_redirects" => Some(done.responses.len().saturating_sub(1).to_string()),
        "time_total" => Some(format!("{seconds:.6}")),
        "exitcode" => Some(exit.to_string()),
        "redirect_url" => {
            let next = url::Url::parse(&done.url).and_then(|url| url.join(&header("location")));
            Some(next.ok().filter(|_| !header("location").is_empty()).map(String::from).unwrap_or_default())
        }
        _ => None,
    };
    let (mut text, mut rest) = (String::new(), format);
    while let Some(at) = rest.find(['%', '\\']) {
        text += &rest[..at];
        rest = &rest[at..];
        let braced = |start: &str| rest.strip_prefix(start).and_then(|inner| inner.split_once('}'));
        let (value, after) = match (braced("%{"), braced("%header{"), rest.get(..2)) {
            (Some((name, after)), ..) => {
                (variable(name).ok_or_else(|| Failure::Unsupported(format!("-w %{{{name}}}")))?, after)
            }
            (_, Some((name, after)), _) => (header(name), after),
            (.., Some("%%")) => ("%".to_owned(), &rest[2..]),
            (.., Some("\\n")) => ("\n".to_owned(), &rest[2..]),
            (.., Some("\\r")) => ("\r".to_owned(), &rest[2..]),
            (.., Some("\\t")) => ("\t".to_owned(), &rest[2..]),
            _ => (rest[..1].to_owned(), &rest[1..]),
        };
        text += &value;
        rest = after;
    }
    Ok(text + rest)
}

pub(super) async fn run(host: &Host, args: &[String], cwd: &Path, stdin: &[u8]) -> Result<Done, Failure> {
    let (options, input) = (Options::read(args)?, Input { host, cwd, stdin });
    let request = options.to_request(&input)?;
    let format = options.write_out.clone().unwrap_or_default();
    let format = format.strip_prefix('@').map_or(Ok(format.clone().into_bytes()), |file| input.read(file))?;
    let format = String::from_utf8_lossy(&format);
    // What it lacks is refused before anything is sent.
    write_out(&format, &Transfer::default(), 0.0, 0)?;
    let remote_name =
        request.url.split(['?', '#']).next().and_then(|address| address.rsplit('/').next()).map(str::to_owned);
    let started = Instant::now();
    let mut done = transfer_with_retries(host, &options, request).await;
    let code = done.responses.last().map_or(0, |response| response.status);
    let (exit, complaint) = match &done.error {
        Some(error) => (status(error), error.to_string()),
        None if done.has_too_many_redirects => (47, format!("Maximum ({}) redirects followed", options.max_redirs)),
        None if code >= 400 && (options.fail || options.fail_with_body) => {
            (22, format!("The requested URL returned error: {code}"))
        }
        None => (0, String::new()),
    };
    let trailer = write_out(&format, &done, started.elapsed().as_secs_f64(), exit)?;
    let mut stdout = Vec::new();
    let mut put = |file: &str, bytes: &[u8]| {
        if matches!(file, "-" | "/dev/stdout") {
            stdout.extend(bytes);
            return Ok(());
        }
        let target = path(host, cwd, file);
        let folders =
            if options.create_dirs { super::files::make_folders(&host.disk, parent(&target)) } else { Ok(()) };
        folders.and_then(|()| host.disk.write(&target, bytes, false)).map_err(file_error(file))
    };
    let heads: String = done.responses.iter().map(head).collect();
    options.dump_header.iter().try_for_each(|file| put(file, heads.as_bytes()))?;
    if let Some(last) = done.responses.pop().filter(|_| exit == 0 || exit == 22 && options.fail_with_body) {
        let shown = if options.include || options.head { heads.as_bytes() } else { &[] };
        let file = options.output.clone().or(remote_name.filter(|_| options.remote_name));
        put(file.as_deref().unwrap_or("-"), &[shown, &last.body].concat())?;
    }
    stdout.extend(trailer.bytes());
    let is_told = exit != 0 && (!options.silent || options.show_error);
    let stderr = if is_told { format!("curl: ({exit}) {complaint}\n") } else { String::new() };
    Ok(Done { exit: CommandExit { status: exit, stderr, ends_script: false }, stdout, error: done.error })
}
