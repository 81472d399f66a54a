//! Commands whose versions in the interpreter round, stop early, or would hash a secret's placeholder.

use std::time::Duration;

use bashkit::{Builtin, BuiltinContext, ExecResult};
use sha2::Digest;

use crate::protocol::Failure;
use crate::refusals::Refusals;

pub(crate) fn unsupported(refusals: &Refusals, what: String) -> bashkit::Result<ExecResult> {
    refusals.refuse(Failure::Unsupported(what));
    Ok(ExecResult::err("", 2))
}

pub(crate) struct Seq(pub Refusals);

/// A decimal number as a whole number of its last places, and how many those are.
fn decimal(text: &str) -> Option<(i128, u32)> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    Some((format!("{whole}{fraction}").parse().ok()?, fraction.len() as u32)).filter(|(_, places)| *places < 19)
}

impl Seq {
    fn numbers(args: &[String]) -> Option<String> {
        let (mut separator, mut pads, mut format, mut operands) = ("\n", false, None, Vec::new());
        let mut words = args.iter().map(String::as_str);
        while let Some(word) = words.next() {
            match word {
                "-w" | "--equal-width" => pads = true,
                "-s" => separator = words.next()?,
                "-f" => format = Some(words.next()?),
                _ if word.starts_with("-s") => separator = &word[2..],
                _ => operands.push(decimal(word)?),
            }
        }
        let (first, step, last) = match operands[..] {
            [last] => ((1, 0), (1, 0), last),
            [first, last] => (first, (1, 0), last),
            [first, step, last] if step.0 != 0 => (first, step, last),
            _ => return None,
        };
        let (shown, finest) = (first.1.max(step.1), first.1.max(step.1).max(last.1));
        let scaled = |(number, places): (i128, u32)| number.checked_mul(10i128.pow(finest - places));
        let (first, step, last) = (scaled(first)?, scaled(step)?, scaled(last)?);
        let written = |number: i128, width: usize, places: u32| {
            let digits = format!(
                "{:0length$}",
                number.abs() / 10i128.pow(finest - shown) * 10i128.pow(places - shown),
                length = places as usize + 1
            );
            let (whole, fraction) = digits.split_at(digits.len() - places as usize);
            let (sign, bare) =
                (if number < 0 { "-" } else { "" }, format!("{whole}{}{fraction}", if places > 0 { "." } else { "" }));
            format!("{sign}{bare:0>length$}", length = width.saturating_sub(sign.len()))
        };
        let mut width = if pads { written(first, 0, shown).len().max(written(last, 0, shown).len()) } else { 0 };
        let (mut before, mut after, mut places) = ("", "", shown);
        if let Some(format) = format {
            let (start, rest) = format.split_once('%')?;
            let (sizes, end) = rest.split_at(rest.find(['f', 'g'])?);
            let (padding, precision) =
                sizes.split_once('.').map_or((sizes, None), |(padding, precision)| (padding, Some(precision)));
            width = if padding.is_empty() { 0 } else { padding.strip_prefix('0')?.parse().ok()? };
            places = match (end.starts_with('f'), precision) {
                (true, precision) => precision
                    .map_or(Some(6), |digits| digits.parse().ok())
                    .filter(|places| (shown..19).contains(places))?,
                (false, None) if finest == 0 && first.abs().max(last.abs()) < 1_000_000 => 0,
                _ => return None,
            };
            (before, after) = (start, &end[1..]);
        }
        let all = std::iter::successors(Some(first), |number| number.checked_add(step));
        let mut text = String::new();
        for number in all.take_while(|number| if step > 0 { *number <= last } else { *number >= last }) {
            text += if text.is_empty() { "" } else { separator };
            text.extend([before, &written(number, width, places), after]);
        }
        Some(if text.is_empty() { text } else { text + "\n" })
    }
}

#[async_trait::async_trait]
impl Builtin for Seq {
    async fn execute(&self, context: BuiltinContext<'_>) -> bashkit::Result<ExecResult> {
        match Self::numbers(context.args) {
            Some(text) => Ok(ExecResult::ok(text)),
            None => unsupported(&self.0, format!("seq {}", context.args.join(" "))),
        }
    }
}

pub(crate) struct Sleep;

#[async_trait::async_trait]
impl Builtin for Sleep {
    async fn execute(&self, context: BuiltinContext<'_>) -> bashkit::Result<ExecResult> {
        let units = [("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86_400.0), ("", 1.0)];
        let seconds = |word: &String| {
            units.iter().find_map(|(unit, size)| Some(word.strip_suffix(unit)?.parse::<f64>().ok()? * size))
        };
        let total = context
            .args
            .iter()
            .map(seconds)
            .sum::<Option<f64>>()
            .filter(|total| *total >= 0.0 && !context.args.is_empty());
        let Some(total) = total else { return Ok(ExecResult::err("sleep: invalid time interval\n", 1)) };
        tokio::time::sleep(Duration::from_secs_f64(total.min(86_400.0))).await;
        Ok(ExecResult::ok(""))
    }
}

/// One of `md5sum` and the `sha*sum` commands.
pub(crate) struct Checksum {
    pub name: &'static str,
    digest: fn(&[u8]) -> String,
    refusals: Refusals,
}

fn hex_digest<D: Digest>(bytes: &[u8]) -> String {
    hex::encode(D::digest(bytes))
}

/// The name of a secret whose placeholder is in `bytes`.
fn placeholder_in(bytes: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(bytes);
    let mut names = text.split("toolcrib-secret-").skip(1).filter_map(|rest| Some(rest.split_once("-placeholder")?.0));
    names.find(|name| toolcrib_format::Permissions::check_secret_name(name).is_ok()).map(str::to_owned)
}

impl Checksum {
    pub fn all(refusals: &Refusals) -> [Self; 6] {
        let command = |name, digest| Self { name, digest, refusals: refusals.clone() };
        [
            command("md5sum", hex_digest::<md5::Md5>),
            command("sha1sum", hex_digest::<sha1::Sha1>),
            command("sha224sum", hex_digest::<sha2::Sha224>),
            command("sha256sum", hex_digest::<sha2::Sha256>),
            command("sha384sum", hex_digest::<sha2::Sha384>),
            command("sha512sum", hex_digest::<sha2::Sha512>),
        ]
    }

    async fn sum(&self, context: &BuiltinContext<'_>, file: &str) -> bashkit::Result<String> {
        let bytes = read(context, file).await?;
        if let Some(name) = placeholder_in(&bytes).filter(|name| context.env.contains_key(name)) {
            self.refusals.refuse(Failure::HashedPlaceholder(name));
        }
        Ok((self.digest)(&bytes))
    }
}

#[async_trait::async_trait]
impl Builtin for Checksum {
    async fn execute(&self, context: BuiltinContext<'_>) -> bashkit::Result<ExecResult> {
        let (options, mut files): (Vec<&str>, Vec<&str>) =
            context.args.iter().map(String::as_str).partition(|word| word.starts_with('-') && *word != "-");
        let has = |names: &[&str]| options.iter().any(|option| names.contains(option));
        if let Some(other) =
            options.iter().find(|option| !["--", "-c", "--check", "--quiet", "--status", "-b", "-t"].contains(option))
        {
            return unsupported(&self.refusals, format!("{} {other}", self.name));
        }
        files.extend(files.is_empty().then_some("-"));
        let (mut printed, mut said) = (String::new(), String::new());
        for file in files {
            if !has(&["-c", "--check"]) {
                match self.sum(&context, file).await {
                    Ok(sum) => printed += &format!("{sum} {}{file}\n", if has(&["-b"]) { '*' } else { ' ' }),
                    Err(error) => said += &format!("{}: {file}: {error}\n", self.name),
                }
                continue;
            }
            let list = String::from_utf8_lossy(&read(&context, file).await.unwrap_or_default()).into_owned();
            let entries: Vec<_> = list.lines().filter_map(|line| line.split_once(' ')).collect();
            said.extend(
                entries
                    .is_empty()
                    .then(|| format!("{}: {file}: no properly formatted checksum lines found\n", self.name)),
            );
            for (wanted, name) in
                entries.into_iter().map(|(wanted, name)| (wanted, name.strip_prefix([' ', '*']).unwrap_or(name)))
            {
                if !self.sum(&context, name).await.is_ok_and(|sum| sum.eq_ignore_ascii_case(wanted)) {
                    printed += &format!("{name}: FAILED\n");
                    said += &format!("{}: WARNING: the checksum of {name} did NOT match\n", self.name);
                } else if !has(&["--quiet"]) {
                    printed += &format!("{name}: OK\n");
                }
            }
        }
        let exit_code = i32::from(!said.is_empty());
        let (printed, said) = if has(&["--status"]) { Default::default() } else { (printed, said) };
        Ok(ExecResult { stderr: said.into(), exit_code, ..ExecResult::ok(printed) })
    }
}

/// A file, or with `-` standard input.
pub(crate) async fn read(context: &BuiltinContext<'_>, file: &str) -> bashkit::Result<Vec<u8>> {
    match file {
        "-" => Ok(context.stdin.map_or(Vec::new(), |input| input.as_bytes().to_vec())),
        _ => context.fs.read_file(&context.cwd.join(file)).await,
    }
}
