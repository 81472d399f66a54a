//! The protocol's requests, each turned into one of the desk's.
#![expect(deprecated, reason = "the newest revision deprecates logging, and the others have it")]

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CustomRequest, CustomResult, ErrorCode, GetSkillRequestParams,
    GetSkillResult, Implementation, InitializeRequestParams, InitializeResult, ListResourceTemplatesResult,
    ListResourcesResult, ListSkillsResult, ListToolsResult, LoggingLevel, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ServerCapabilities, ServerConfig,
    SetLevelRequestParams, SubscriptionFilter, Tool, skill_name_from_uri,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio::sync::broadcast::{self, error::RecvError};
use toolcrib_format::{Change, ChangeKind};
use toolcrib_workbench::AgentDesk;

use crate::clients::Habits;
use crate::paging::{PAGE, page};
use crate::{calls, resources};

/// Each is read and hashed, file by file.
const SKILLS_PAGE: usize = 100;

type Context = RequestContext<RoleServer>;
type Paged = Option<PaginatedRequestParams>;

pub(crate) struct Server {
    desk: AgentDesk,
    /// With state of its own. Callers with no session share that of `desk`.
    in_session: OnceLock<AgentDesk>,
    /// Closed when the client's input ends.
    pub input_open: Arc<Semaphore>,
    options: crate::Options,

    /// Whether the desk is named after the client. A token's name is kept, since a client can claim any.
    trusts_name: bool,
    log_level: Mutex<Option<LoggingLevel>>,
}

impl Server {
    pub fn new(desk: AgentDesk, options: crate::Options) -> Self {
        Self {
            desk,
            in_session: OnceLock::new(),
            input_open: Arc::new(Semaphore::new(0)),
            options,
            trusts_name: true,
            log_level: Mutex::default(),
        }
    }

    pub fn keeping_name(self, keeps: bool) -> Self {
        Self { trusts_name: !keeps, ..self }
    }
}

/// An approval can change any answer at any moment, and what a caller sees depends on its profile.
macro_rules! never_cached {
    ($result:expr $(, $cursor:expr)?) => {{
        let mut result = $result;
        (result.ttl_ms, result.cache_scope) = (Some(0), Some(CacheScope::Private));
        $(result.next_cursor = $cursor;)?
        result
    }};
}

fn internal(error: impl ToString) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}

/// Waits until a tool or a profile has changed, in any process.
pub(crate) async fn list_changed(changes: &mut broadcast::Receiver<Vec<Change>>) {
    let matters = |change: &Change| {
        change.kind == ChangeKind::Tool || change.kind == ChangeKind::Settings && change.key == "profiles"
    };
    loop {
        match changes.recv().await {
            Ok(batch) if !batch.iter().any(matters) => {}
            Err(RecvError::Closed) => tokio::time::sleep(Duration::MAX).await,
            _ => return,
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let offered = ServerCapabilities::builder().enable_logging().enable_tools().enable_tool_list_changed();
        ServerConfig::new(offered.enable_resources().enable_resources_list_changed().enable_skills().build())
            .with_server_info(Implementation::new("toolcrib", env!("CARGO_PKG_VERSION")))
            .with_instructions(include_str!("instructions.md"))
    }

    async fn list_tools(&self, request: Paged, context: Context) -> Result<ListToolsResult, ErrorData> {
        let all = self.desk.definitions(!self.options.fixed_only).map_err(internal)?;
        let (definitions, next) =
            page(all, PAGE, request, |definition| definition["name"].as_str().unwrap_or_default())?;
        let habits = Habits::of(context.client_info());
        let listed = |definition| {
            let mut tool: Tool = serde_json::from_value(definition)?;
            tool.name = habits.listed_name(&tool.name).into();
            // What such a client gets as `structuredContent` may be cut down, and would not fit.
            tool.output_schema = tool.output_schema.filter(|_| !habits.shows_structured);
            Ok(tool)
        };
        let tools = definitions.into_iter().map(listed).collect::<serde_json::Result<_>>();
        Ok(never_cached!(ListToolsResult::with_all_items(tools.map_err(internal)?), next))
    }

    /// For the transport, which holds `Mcp-Param-*` headers to the arguments that they repeat.
    fn get_tool(&self, name: &str) -> Option<Tool> {
        serde_json::from_value(json!({"name": name, "inputSchema": self.desk.parameters(name)?})).ok()
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Result<CallToolResponse, ErrorData> {
        let client = context.client_info().filter(|_| self.trusts_name);
        let desk = self.in_session.get().unwrap_or(&self.desk);
        let desk = client.map_or_else(|| desk.clone(), |client| desk.named(&client.name));
        let level = context.meta.log_level().or(*self.log_level.lock());
        let mut args = Value::Object(request.arguments.unwrap_or_default());
        if let Some(responses) = &request.input_responses {
            crate::elicitation::take_input(
                &self.options.chat,
                &desk,
                request.request_state.as_deref(),
                &json!(responses),
            );
        }
        let habits = Habits::of(context.client_info());
        let name = habits.real_name(&desk, &request.name);
        if let Some(Value::String(named)) =
            args.get_mut("name").filter(|_| toolcrib_format::FIXED_TOOLS.contains(&name.as_str()))
        {
            *named = habits.real_name(&desk, named);
        }
        Ok(calls::call(&desk, &self.options.chat, &name, args, level, &context).await)
    }

    async fn on_custom_request(&self, request: CustomRequest, _: Context) -> Result<CustomResult, ErrorData> {
        Err(match request.params.as_ref().and_then(|params| params["why"].as_str()) {
            Some(why) if request.method == toolcrib_jsonrpc::UNREADABLE => {
                ErrorData::invalid_request(format!("the request cannot be read: {why}"), None)
            }
            _ => ErrorData::new(ErrorCode::METHOD_NOT_FOUND, request.method, None),
        })
    }

    async fn set_level(&self, request: SetLevelRequestParams, _: Context) -> Result<(), ErrorData> {
        *self.log_level.lock() = Some(request.level);
        Ok(())
    }

    async fn list_resources(&self, request: Paged, _: Context) -> Result<ListResourcesResult, ErrorData> {
        let (found, next) = page(self.desk.resources().map_err(internal)?, PAGE, request, |resource| &resource.uri)?;
        Ok(never_cached!(ListResourcesResult::with_all_items(found.into_iter().map(resources::listed).collect()), next))
    }

    async fn list_resource_templates(&self, _: Paged, _: Context) -> Result<ListResourceTemplatesResult, ErrorData> {
        let mut template = rmcp::model::ResourceTemplate::new("skill://{skill}/{+path}", "skill-file");
        template.description = Some("Any file of an approved skill.".into());
        Ok(never_cached!(ListResourceTemplatesResult::with_all_items(vec![template])))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let uri = request.uri;
        let (path, bytes) = self
            .desk
            .read_resource(&uri)
            .map_err(|error| ErrorData::resource_not_found(error.to_string(), Some(json!({"uri": uri}))))?;
        Ok(never_cached!(ReadResourceResult::new(vec![resources::contents(&uri, &path, bytes)])).into())
    }

    async fn list_skills(&self, request: Paged, _: Context) -> Result<ListSkillsResult, ErrorData> {
        let (names, next) = page(self.desk.skill_names().map_err(internal)?, SKILLS_PAGE, request, |name| name)?;
        let skills = self.desk.skills(&names).map_err(internal)?;
        Ok(never_cached!(ListSkillsResult::with_all_items(skills.iter().filter_map(resources::skill).collect()), next))
    }

    async fn get_skill(&self, request: GetSkillRequestParams, _: Context) -> Result<GetSkillResult, ErrorData> {
        let names = Vec::from_iter(skill_name_from_uri(&request.uri).map(str::to_owned));
        let found = self
            .desk
            .skills(&names)
            .map_err(internal)?
            .iter()
            .filter_map(resources::skill)
            .find(|skill| skill.uri == request.uri);
        let missing =
            || ErrorData::invalid_params("no approved skill has that address", Some(json!({"uri": request.uri})));
        Ok(never_cached!(GetSkillResult::new(found.ok_or_else(missing)?)))
    }

    /// For the revisions that have sessions. It does not wait for `initialized`, which may go to another replica.
    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(request.clone());
        self.in_session.get_or_init(|| self.desk.fresh());
        let welcome = self.negotiate_initialize(&request)?;
        let mut changes = self.desk.changes();
        tokio::spawn(async move {
            loop {
                list_changed(&mut changes).await;
                if context.peer.notify_tool_list_changed().await.is_err() {
                    return;
                }
                let _ = context.peer.notify_resource_list_changed().await;
            }
        });
        Ok(welcome)
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(requested.supported_by(&self.get_info().capabilities))
    }

    /// For the revisions that do not. The sink refuses what the client did not ask for.
    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = self.desk.changes();
        loop {
            tokio::select! {
                () = context.cancelled() => return Ok(()),
                _ = self.input_open.acquire() => return Ok(()),
                () = list_changed(&mut changes) => {
                    let _ = context.sink().notify_tool_list_changed().await;
                    let _ = context.sink().notify_resource_list_changed().await;
                }
            }
        }
    }
}
