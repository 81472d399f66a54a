//! Two libraries and one repository.

use toolcrib_format::ProposalState::Pending;

use crate::harness::{TestLibrary, shout};

struct Team {
    author: TestLibrary,
    member: TestLibrary,
    remote: String,
}

impl Team {
    fn new() -> Self {
        let author = TestLibrary::new();
        let remote = author.folder.path().join("team.git").display().to_string();
        assert!(
            std::process::Command::new("git").args(["init", "--quiet", "--bare", &remote]).status().unwrap().success()
        );
        Self { author, member: TestLibrary::new(), remote }
    }

    fn trust_the_author(&self) {
        let key = self.author.workbench.library().signing_key().unwrap().public();
        self.member.workbench.library().trust(self.member.person(), "author", Some(&key)).unwrap();
    }

    async fn sync(&self) {
        for library in [&self.author, &self.member] {
            library.workbench.team().sync(library.person(), Some(&self.remote)).await.unwrap();
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_trusted_approval_goes_live_and_so_does_its_disabling() {
    let team = Team::new();
    team.trust_the_author();
    team.author.install(shout("text.upper()")).await;
    team.sync().await;
    assert_eq!(team.member.call("a").await, "A");
    team.author.workbench.library().set_enabled(team.author.person(), "shout", false).unwrap();
    team.sync().await;
    assert_eq!(team.member.call("a").await, "UNKNOWN_TOOL");
}

#[tokio::test(flavor = "multi_thread")]
async fn any_other_approval_waits_for_review() {
    let team = Team::new();
    team.author.install(shout("text.upper()")).await;
    team.sync().await;
    assert_eq!(team.member.call("a").await, "UNKNOWN_TOOL");
    assert_eq!(team.member.reviews().proposals(&[Pending]).unwrap().len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn versions_that_have_parted_are_left_to_a_person() {
    let team = Team::new();
    team.trust_the_author();
    team.author.install(shout("text.upper()")).await;
    team.sync().await;
    team.author.install(shout("text.strip().upper()")).await;
    team.member.install(shout("str.upper(text)")).await;
    team.sync().await;
    assert_eq!(team.member.call(" a ").await, " A ");
    assert_eq!(team.member.reviews().proposals(&[]).unwrap().len(), 1);
}
