//! The window's types and methods as TypeScript, made from the Rust ones.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};

use toolcrib_library::Error;

use ts_rs::{Config, TS, TypeVisitor};

pub(super) struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    types: BTreeMap<String, String>,
    methods: String,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.types.insert(T::ident(&self.config), declaration);
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

impl Declarations {
    pub fn parameter<T: TS + 'static>(&mut self, name: &str) -> String {
        self.visit::<T>();
        let kind = T::name(&self.config);
        format!("{name}{}: {kind}", if kind.ends_with("| null") { "?" } else { "" })
    }

    pub fn method<T: TS + 'static>(&mut self, name: &str, docs: &[&str], params: &[String]) {
        self.visit::<T>();
        let params =
            if params.is_empty() { "Record<string, never>".to_owned() } else { format!("{{ {} }}", params.join(", ")) };
        let docs = if docs.is_empty() { String::new() } else { format!("  /**{} */\n", docs.concat()) };
        self.methods += &format!("{docs}  {name}: {{ params: {params}, result: {} }};\n", T::name(&self.config));
    }
}

/// The text of `ui/src/backend/types.ts`.
pub fn typescript() -> String {
    let mut out = Declarations {
        config: Config::new().with_large_int("number"),
        seen: HashSet::new(),
        types: BTreeMap::new(),
        methods: String::new(),
    };
    out.visit::<Error>();
    out.visit::<toolcrib_format::Change>();
    super::describe(&mut out);
    let types: Vec<String> = out.types.into_values().collect();
    let head = "// Generated from the Rust types. `UPDATE_GENERATED=1 ./scripts/test` rewrites it.";
    format!("{head}\n\n{}\nexport interface Api {{\n{}}}\n", types.join("\n"), out.methods)
}

#[cfg(test)]
mod tests {
    use super::typescript;

    #[test]
    fn the_windows_types_are_current() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/src/backend/types.ts");
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            std::fs::write(path, typescript()).unwrap();
        }
        assert_eq!(std::fs::read_to_string(path).unwrap(), typescript());
    }
}
