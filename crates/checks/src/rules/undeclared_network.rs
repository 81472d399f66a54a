use toolcrib_format::HostRule;
use toolcrib_format::Severity::Warning;

use crate::outline::Argument;
use crate::outline::Language::{Bash, Javascript, Python};

use super::{Phase, Rule};
use crate::Subject;
use crate::report::Notes;

pub(super) static RULE: Rule = Rule {
    id: "undeclared-network",
    phase: Phase::Security,
    finds: "Finds requests to hosts that are not declared, and raw sockets.",
    reason: "The sandbox will refuse it, so the tool fails in use; or the code sends data where its author did not \
        say.",
    fix: "List the host under `permissions.net`; for another protocol than HTTP, under `permissions.tcp`.",
    check,
};

const PYTHON_CLIENTS: [&str; 17] = [
    "urllib.request.urlopen",
    "urllib.request.urlretrieve",
    "urllib.request.Request",
    "http.client.HTTPConnection",
    "http.client.HTTPSConnection",
    "toolcrib.http.*",
    "requests.get",
    "requests.post",
    "requests.put",
    "requests.patch",
    "requests.delete",
    "requests.head",
    "requests.request",
    "requests.Session",
    "httpx.*",
    "aiohttp.*",
    "urllib3.*",
];


fn check(subject: &Subject, notes: &mut Notes) {
    let rules = &subject.permissions.net;
    let clients = [
        (Python, &PYTHON_CLIENTS[..]),
        (Javascript, &["fetch", "toolcrib.http.*", "http.*", "https.*"]),
        (Bash, &["curl", "wget"]),
    ];
    let requests = clients.into_iter().flat_map(|(language, names)| subject.uses(language, names));
    for (source, used) in requests.filter(|(source, used)| used.called && subject.is_code(source)) {
        let what = match used.arguments.iter().find_map(host) {
            Some((host, port)) if !rules.iter().any(|rule| rule.host.covers(&host, port)) => {
                HostRule::text_for(&host, port)
            }
            None if rules.is_empty() => "the network".to_owned(),
            _ => continue,
        };
        notes.add(
            Warning,
            source.path,
            used.line,
            format!("`{}` reaches {what}, which `permissions.net` does not cover", used.name),
        );
    }
    for (source, used) in subject.uses(Javascript, &["net.*", "dgram.*", "WebSocket"]).into_iter().filter(|(_, used)| used.called) {
        notes.add(Warning, source.path, used.line, format!("`{}` uses the network past the host's rules, which no permission allows", used.name));
    }
    let has_no_grant = rules.is_empty() && subject.permissions.tcp.is_empty();
    for (source, used) in subject.uses(Python, &["socket.socket", "socket.gethostbyname"]).into_iter().filter(|(_, used)| used.called && has_no_grant) {
        notes.add(Warning, source.path, used.line, format!("`{}` reaches the network, which neither `net` nor `tcp` covers", used.name));
    }
}

/// The host and port of an address, if enough of it is known.
fn host(argument: &Argument) -> Option<(String, u16)> {
    let (_, rest) = argument.known.split_once("://").filter(|_| argument.text)?;
    let url = url::Url::parse(&argument.known).ok().filter(|_| argument.constant || rest.contains(['/', '?']))?;
    Some((url.host_str()?.to_owned(), url.port_or_known_default()?))
}
