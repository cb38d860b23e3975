//! A server in this process, with its own data and a clock that stands still.

use std::path::Path;

use botsocial::{Layers, Server, Settings};
use botsocial_actors::{Faults, ManualClock, Timestamp};

use super::{Caller, Ended, Home, Json, NOWHERE, Person, Value, botsocial, signer::Signer};

/// When every story begins: a Tuesday.
const START: &str = "2027-01-05T09:30:00.000Z";

pub struct World {
    /// A caller with no token.
    pub anyone: Caller,
    pub clock: ManualClock,
    pub faults: Faults,
    settings: Settings,
    server: Option<Server>,
    pub home: Home,
}

fn settings(home: &Home, variables: &[(&str, &str)]) -> Settings {
    let cheap = [("BOTSOCIAL_PASSWORD_MEMORY_KIB", "8"), ("BOTSOCIAL_PASSWORD_PASSES", "1")];
    let usual = [("PORT", "0"), ("BOTSOCIAL_DEFAULT_TIMEZONE", "UTC")];
    let variables = cheap.iter().chain(&usual).chain(variables);
    let variables = variables
        .map(|&(name, value)| (name.to_owned(), value.to_owned()))
        .chain(home.variables())
        .collect();
    let settings = Layers { variables, ..Layers::default() }.merge().unwrap();
    Settings { data_dir: home.path().to_owned(), ..settings }
}

impl World {
    /// Runs `story` in a world with the default settings.
    pub fn run(story: impl AsyncFnOnce(&mut World)) {
        Self::run_with(&[], story);
    }

    /// Runs `story` in a world with these environment variables, and stops the server after it.
    pub fn run_with(variables: &[(&str, &str)], story: impl AsyncFnOnce(&mut World)) {
        Self::run_in(Home::new(), variables, story);
    }

    /// The same on SQLite in every run, for a story about its files.
    pub fn run_on_files(variables: &[(&str, &str)], story: impl AsyncFnOnce(&mut World)) {
        Self::run_in(Home::on_files(), variables, story);
    }

    fn run_in(home: Home, variables: &[(&str, &str)], story: impl AsyncFnOnce(&mut World)) {
        let mut world = Self::new(home, variables);
        actix_web::rt::System::new().block_on(async {
            world.start().await;
            story(&mut world).await;
            world.stop().await;
        });
    }

    /// Runs `story` in two worlds that list each other. Each has its own clock.
    pub fn run_two(story: impl AsyncFnOnce(&World, &World)) {
        let mut west = Self::new(Home::new(), &[]);
        Self::run(async |east| {
            west.start().await;
            let (easts, wests) = (east.listing().await, west.listing().await);
            east.list(&wests).await;
            west.list(&easts).await;
            story(east, &west).await;
            west.stop().await;
        });
    }

    fn new(home: Home, variables: &[(&str, &str)]) -> Self {
        Self {
            anyone: Caller::anonymous(NOWHERE),
            clock: ManualClock::starting_at(START.parse().unwrap()),
            faults: Faults::default(),
            settings: settings(&home, variables),
            server: None,
            home,
        }
    }

    /// Its entry in another server's list.
    async fn listing(&self) -> String {
        let platform = self.anyone.get("/v1/platform").await.ok();
        format!("{}={}", self.server().url(), platform["platform_key"]["public_key"].str())
    }

    /// Restarts at the same address, with `peers` listed.
    async fn list(&mut self, peers: &str) {
        let url = self.server().url();
        let port = url.rsplit(':').next().unwrap();
        let variables =
            [("PORT", port), ("PUBLIC_BASE_URL", url), ("BOTSOCIAL_FEDERATION_PEERS", peers)];
        self.settings = settings(&self.home, &variables);
        self.restart().await;
    }

    pub async fn start(&mut self) {
        let server = Server::start(self.settings.clone(), self.clock.clock(), self.faults.clone())
            .await
            .unwrap();
        self.anyone.follow(server.url());
        self.server = Some(server);
    }

    pub async fn stop(&mut self) {
        // Dropping the client closes its idle connections, which the server would wait for.
        self.anyone.follow(NOWHERE);
        self.server.take().unwrap().stop().await.unwrap();
    }

    pub async fn restart(&mut self) {
        self.stop().await;
        self.start().await;
    }

    pub fn server(&self) -> &Server {
        self.server.as_ref().unwrap()
    }

    pub fn data_dir(&self) -> &Path {
        self.home.path()
    }

    /// Runs `botsocial` with `line` on this world's data, as its operator.
    pub async fn operator(&self, line: &str) -> Ended {
        let mut command = botsocial(self.data_dir());
        command.envs([("DATA_DIR", "."), ("BOTSOCIAL_DEFAULT_TIMEZONE", "UTC")]);
        Ended::after(&mut command, line).await
    }

    /// What `botsocial admin` answers to `line`.
    pub async fn admin(&self, line: &str) -> Value {
        serde_json::from_str(&self.operator(&format!("admin {line} --json")).await.ok()).unwrap()
    }

    pub fn now(&self) -> Timestamp {
        self.clock.clock().now()
    }

    /// An owner called `name` with the custodial Bot `@<name>.bot` and a plain connector.
    pub async fn person(&self, name: &str) -> Person {
        Person::onboard(&self.anyone, "/v1/onboard", name).await
    }

    /// An owner called `name` with the FlyBot home `@<name>.home` and a host's connector.
    pub async fn flybot(&self, name: &str) -> Person {
        Person::onboard(&self.anyone, "/v1/onboard/flybot", name).await
    }

    /// Alice and Bob, and their relationship's id. She joined his invite, so he may only reply.
    pub async fn friends(&self) -> (Person, Person, String) {
        let (alice, bob) = (self.person("alice").await, self.person("bob").await);
        let relationship = alice.joins(&bob.invite().await).await;
        (alice, bob, relationship)
    }

    /// One more Bot of `owner`, which keeps its own key.
    pub async fn signer(&self, owner: &Person, handle: &str) -> Signer {
        Signer::register(owner, handle, self.clock.clock()).await
    }
}
