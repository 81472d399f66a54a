//! The commands that an agent's shell may run in a library that agents use. Any other needs a person.

use super::*;

impl Command {
    /// Whether it decides, grants, configures and removes nothing, and shows no other caller's data.
    /// A command that is not listed here is refused.
    pub fn is_harmless(&self) -> bool {
        use AuthorCommand as Author;
        use DiscoveryCommand as Discovery;
        use ExchangeCommand as Exchange;
        use LibraryCommand as Library;
        use ReviewCommand as Review;
        use SetupCommand as Setup;
        matches!(
            self,
            Self::Demo { keep: false }
                | Self::Completions { .. }
                | Self::Man { .. }
                | Self::Serve(Serving { no_token: false, .. })
                | Self::Review(Review::Propose { .. } | Review::Proposals { .. } | Review::Review { .. })
                | Self::Review(Review::Try { real: false, .. } | Review::Generate { .. })
                | Self::Library(Library::Call { .. } | Library::List | Library::Show { .. } | Library::History { .. })
                | Self::Library(Library::Diff { .. } | Library::Export { .. } | Library::Docs { .. })
                | Self::Library(Library::Stats { creation_log: false, .. })
                | Self::Discovery(Discovery::Search { .. } | Discovery::Similar { .. } | Discovery::Index)
                | Self::Discovery(Discovery::Rate { .. } | Discovery::Gap { .. } | Discovery::Create { .. })
                | Self::Author(Author::New { .. } | Author::Check(_) | Author::Test { .. })
                | Self::Author(Author::Dev { .. } | Author::Bench { .. })
                | Self::Exchange(Exchange::Import { approve: false, .. } | Exchange::Script { .. })
                | Self::Exchange(Exchange::Definitions { .. } | Exchange::Mirror(MirrorCommand::List))
                | Self::Exchange(Exchange::Upstream(UpstreamCommand::List | UpstreamCommand::Refresh))
                | Self::Knowledge(KnowledgeCommand::Add { .. } | KnowledgeCommand::Reindex { .. })
                | Self::Knowledge(KnowledgeCommand::List { collection: None })
                | Self::Agent(AgentCommand::Dispatch | AgentCommand::Agent { conversation: None, .. })
                | Self::Setup(Setup::Doctor | Setup::Audit { verify: true, .. })
                | Self::Setup(Setup::Config(ConfigCommand::Get { .. }) | Setup::Secret(SecretCommand::List))
                | Self::Setup(Setup::Connect(Clients { dry_run: true, .. }))
                | Self::Setup(Setup::Disconnect(Clients { dry_run: true, .. }))
                | Self::Access(AccessCommand::Token(TokenCommand::List) | AccessCommand::Profile(ProfileCommand::List))
                | Self::Team(SharingCommand::Team(TeamCommand::Show | TeamCommand::Key))
                | Self::Team(SharingCommand::Pack(PackCommand::List))
        )
    }
}
