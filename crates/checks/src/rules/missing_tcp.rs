use toolcrib_format::Severity::Error;

use super::{Phase, Rule};
use crate::Subject;
use crate::report::Notes;

pub(super) static RULE: Rule = Rule {
    id: "missing-tcp",
    phase: Phase::Structure,
    finds: "Finds a connection to a database, a mail server or the like, in a tool that has no `tcp` permission.",
    reason: "A `net` permission is for HTTP alone, so each real call would be refused, whatever the examples show.",
    fix: "Add `permissions: {tcp: [\"HOST:PORT\"]}`, and `reveal: [NAME]` for a password that it sends there.",
    check,
};

const CLIENTS: [&str; 17] = [
    "smtplib.SMTP",
    "smtplib.SMTP_SSL",
    "imaplib.IMAP4*",
    "poplib.POP3*",
    "ftplib.FTP*",
    "psycopg.connect",
    "psycopg2.connect",
    "pg8000.connect",
    "pg8000.dbapi.connect",
    "pg8000.native.Connection",
    "asyncpg.connect",
    "pymysql.connect",
    "mysql.connector.connect",
    "redis.Redis*",
    "redis.from_url",
    "pymongo.MongoClient",
    "paramiko.SSHClient",
];
/// These may also speak HTTP.
const SOCKETS: [&str; 2] = ["socket.create_connection", "asyncio.open_connection"];

fn check(subject: &Subject, notes: &mut Notes) {
    if !subject.permissions.tcp.is_empty() {
        return;
    }
    for source in subject.loaded().0 {
        let needs_tcp = |used: &&crate::outline::Use| used.is(&CLIENTS) || used.is(&SOCKETS) && subject.permissions.net.is_empty();
        for used in source.uses.iter().filter(|used| used.called).filter(needs_tcp) {
            notes.add(Error, source.path, used.line, format!("`{}` opens a connection, which needs the `tcp` permission", used.name));
        }
    }
}
