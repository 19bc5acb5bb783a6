//! For every route: a stranger, a spectator and the opponent get only what is theirs.

use std::{collections::BTreeSet, fs, path::Path};

use reqwest::Method;
use sealpost::store::TokenKind;
use serde_json::{Value, json};

use crate::app::{Client, TestApp, TestGame};

/// Method, path, the status for a stranger, a spectator and the opponent, and any body.
///
/// `{id}` is alice's game against bob, in which she is to move, or under `/events` her event.
/// Some pages send a stranger to sign in, with 303.
/// `{token}` and `{secret}` are guesses. `ENDS` marks what closes or signs out the caller's account.
const ROUTES: &str = r#"
GET    /api/v1/openapi.json         200 200 200
GET    /api/v1/key                  200 200 200
POST   /api/v1/players              409 409 409 {"handle":"Alice"}
GET    /api/v1/me                   401 200 200
DELETE /api/v1/me                   401 204 204 ENDS
DELETE /api/v1/me/tokens            401 204 204 ENDS
PUT    /api/v1/me/email             401 202 202 {"email":"other@example.org"}
GET    /api/v1/me/export            401 200 200
GET    /api/v1/me/games             401 200 200
GET    /api/v1/me/events            401 200 200
POST   /api/v1/commands             401 200 200 {"text":"games"}
GET    /api/v1/challenges           200 200 200
POST   /api/v1/games                401 201 201 {"game":"secret-agent"}
POST   /api/v1/invites/{token}      401 404 404
GET    /api/v1/games/{id}           200 200 200
POST   /api/v1/games/{id}/commands  401 403 409 {"turn":2,"text":"Nf3"}
GET    /api/v1/games/{id}/chat      401 403 200
GET    /api/v1/games/{id}/events    200 200 200
GET    /api/v1/games/{id}/record    200 200 200
GET    /api/v1/games/{id}/pgn       200 200 200
GET    /api/v1/games/{id}/history   200 200 200
GET    /api/v1/games/{id}/slips     200 200 200
GET    /api/v1/events/{id}          200 200 200
POST   /api/v1/events/{id}/commands 401 403 403 {"text":"decline"}
GET    /healthz                     200 200 200
GET    /                            200 200 200
GET    /games                       303 200 200
GET    /updates                     303 200 200
GET    /rules                       200 200 200
GET    /rules/{game}                200 200 200
GET    /static/{version}/{name}     200 200 200
GET    /audit                       200 200 200
POST   /audit                       422 422 422
GET    /cards                       200 200 200
GET    /cards/{game}                200 200 200
GET    /example                     200 200 200
GET    /example.jsonl               200 200 200
GET    /new                         200 200 200
GET    /new/{game}                  200 200 200
POST   /new/{game}                  409 303 303 handle=alice
GET    /new/{game}/event            200 200 200
POST   /new/{game}/event            422 422 422 title=
GET    /invites/{token}             404 404 404
POST   /invites/{token}             404 404 404 handle=mallory
GET    /games/{id}                  200 200 200
POST   /games/{id}                  401 403 409 turn=2&text=Nf3
GET    /games/{id}/plan             303 303 303
POST   /games/{id}/plan             303 409 200 turn=2&text=Nf3
GET    /games/{id}/frames           200 200 200
GET    /events/{id}                 200 200 200
POST   /events/{id}                 401 403 403 text=decline
GET    /account                     303 200 200
POST   /account                     303 200 200 do=revoke&token={her token}
POST   /account/tokens              303 200 200 kind=link
POST   /account/export              303 200 200
POST   /account/delete              303 422 422 handle=alice
GET    /sign-in                     200 200 200
POST   /sign-in                     200 200 200 email=other@example.org
POST   /sign-out                    303 303 303 where=everywhere ENDS
GET    /confirm/{token}             404 404 404
POST   /confirm/{token}             404 404 404
GET    /carry-on/{token}            404 404 404
POST   /carry-on/{token}            404 404 404
GET    /unsubscribe/{token}         404 404 404
POST   /unsubscribe/{token}         404 404 404
POST   /mail/inbound                401 401 401 resign
POST   /mail/inbound/mime           401 401 401 resign
GET    /mailbox/{secret}            404 404 404
POST   /mailbox/{secret}            404 404 404 from=her-address@example.org&text=stop
GET    /mailbox/{secret}/{number}   404 404 404
POST   /mailbox/{secret}/{number}   404 404 404 text=resign
GET    /mailbox/{secret}/{number}/body         404 404 404
GET    /mailbox/{secret}/{number}/parts/{name} 404 404 404
"#;

struct Row {
    method: Method,
    route: &'static str,
    statuses: [u16; 3],
    body: &'static str,
    ends_account: bool,
}

fn rows() -> impl Iterator<Item = Row> {
    ROUTES.trim().lines().map(|line| {
        let mut rest = line.trim_end_matches(" ENDS");
        let mut word = || {
            let word;
            (word, rest) = rest.trim_start().split_once(' ').unwrap_or((rest, ""));
            word
        };
        let (method, route) = (word().parse().unwrap(), word());
        let statuses = [(); 3].map(|()| word().parse().unwrap());
        Row { method, route, statuses, body: rest, ends_account: line.ends_with("ENDS") }
    })
}

struct Scene {
    app: TestApp,
    game: TestGame,
    event: String,
    callers: [Client; 3],
    /// What is for alice alone.
    private: Vec<String>,
}

const CHAT: &str = "between-the-two-of-us";

impl Scene {
    async fn new() -> Self {
        let app =
            TestApp::with(&["--rate-limits=off", "--inbound-secret=a-secret-of-the-operator"])
                .await;
        let (moderator, email) = (app.moderator(), "her-address@example.org");
        let her = moderator.add_player("alice", Some(&email.parse().unwrap())).await.unwrap();
        let token = moderator.issue_token(her, TokenKind::Api, "her-label").await.unwrap().0;
        let alice = Client { handle: "alice".into(), token: Some(token), ..app.stranger() };
        let (bob, carol) = (app.player("bob").await, app.player("carol").await);
        app.player("dave").await;
        app.player("erin").await;

        let game = TestGame::between(alice.clone(), bob.clone(), "secret-agent", json!({}));
        let game = game.await.sealed("c8", "g1").await;
        game.play("e4 e5").await;
        let view = game.white.sends(&format!("say {CHAT}\nzone Pacific/Chatham")).await;
        let salt = view["openings"]["white"]["agent"].as_str().unwrap().split(' ').nth(4).unwrap();
        let unlisted = alice.post("/games", json!({"game": "secret-agent"})).await.ok();
        let event =
            alice.post("/commands", json!({"text": "event secret-agent alice dave erin"})).await;

        let private =
            [email, "her-label", salt, unlisted["id"].as_str().unwrap()].map(String::from);
        let hers = alice.get("/me/export").await.text;
        assert!(private.iter().all(|text| hers.contains(text)) && hers.contains(CHAT));
        let private = private.into_iter().chain(alice.token).collect();
        let event = event.ok()["event"].as_str().unwrap().to_owned();
        Self { callers: [app.stranger(), carol, bob], app, game, event, private }
    }

    async fn alices_data(&self) -> Value {
        self.game.white.client.get("/me/export").await.ok()
    }

    /// The status, and the headers with the body or the start of a stream.
    async fn ask(&self, caller: &Client, method: Method, route: &str, body: &str) -> (u16, String) {
        let token = self.game.white.client.token.as_ref().unwrap();
        let guess = format!("{}x", &token[..token.len() - 1]);
        let path = route
            .replace("/events/{id}", &format!("/events/{}", self.event))
            .replace("{id}", &self.game.id)
            .replace("{game}", "secret-agent")
            .replace("/static/{version}/{name}", &sealpost::web::pages::asset("site.css"))
            .replace("{token}", &guess)
            .replace("{secret}", &guess)
            .replace("{number}", "1")
            .replace("{name}", "board.png");
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]);
        let http = http.redirect(reqwest::redirect::Policy::none()).build().unwrap();
        let mut request = http.request(method, format!("{}{path}", self.app.url));
        if let Some(token) = &caller.token {
            request = request.bearer_auth(token).header("cookie", format!("sealpost={token}"));
        }
        let request = request.header("content-type", "application/x-www-form-urlencoded");
        let request = request.header("origin", &self.app.url).body(body.to_owned());
        let mut answer = request.send().await.unwrap();
        let (status, head) = (answer.status().as_u16(), format!("{:?}", answer.headers()));
        let body = match head.contains("text/event-stream") {
            true => answer.chunk().await.unwrap().unwrap(),
            false => answer.bytes().await.unwrap(),
        };
        (status, head + &String::from_utf8_lossy(&body))
    }
}

#[tokio::test]
async fn nobody_sees_or_changes_what_is_another_players() {
    let (mut scene, mut wrong) = (Scene::new().await, Vec::new());
    let mut before = scene.alices_data().await;
    for Row { method, route, statuses, body, ends_account } in rows() {
        let mut got = [0; 3];
        let body = body.replace("{her token}", &before["tokens"][0]["id"].to_string());
        for (place, caller) in scene.callers.iter().enumerate() {
            let (status, seen) = scene.ask(caller, method.clone(), route, &body).await;
            let (who, is_opponent) = (&caller.handle, caller.handle == "bob");
            for private in &scene.private {
                assert!(!seen.contains(private), "{method} {route} shows {private} to {who:?}");
            }
            assert!(is_opponent || !seen.contains(CHAT), "{method} {route} shows chat to {who:?}");
            got[place] = status;
        }
        // Bob resigns by deleting his account, and that is his to do.
        if method != Method::GET && route != "/api/v1/me" {
            assert_eq!(scene.alices_data().await, before, "{method} {route}");
        }
        if got != statuses {
            wrong.push(format!("{method} {route} gave {got:?}"));
        }
        if ends_account {
            scene = Scene::new().await;
            before = scene.alices_data().await;
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// The patterns given to `.route(` in a folder of source files, since axum cannot list them.
fn routes_in(folder: &Path, found: &mut BTreeSet<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            routes_in(&path, found);
        } else {
            let source = fs::read_to_string(path).unwrap();
            let patterns = source.split(".route(").skip(1).map(|rest| rest.split('"').nth(1));
            found.extend(patterns.map(|pattern| pattern.unwrap().to_owned()));
        }
    }
}

#[tokio::test]
async fn the_table_has_every_route_and_every_method() {
    let scene = Scene::new().await;
    let stranger = scene.app.stranger();
    let description = stranger.get("/openapi.json").await.ok();
    let described = description["paths"].as_object().unwrap().keys();
    let mut served: BTreeSet<_> = described.map(|path| format!("/api/v1{path}")).collect();
    routes_in(Path::new("src/web"), &mut served);
    // One is nested under the API's prefix, and the other is at the metrics' own address.
    assert!(served.remove("/openapi.json") && served.remove("/metrics"));
    served.insert("/api/v1/openapi.json".into());
    assert_eq!(served, rows().map(|row| row.route.to_owned()).collect());

    for route in &served {
        for method in [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE] {
            if !rows().any(|row| row.route == route && row.method == method) {
                let (status, _) = scene.ask(&stranger, method.clone(), route, "").await;
                assert_eq!(status, 405, "{method} {route} is not in the table");
            }
        }
    }
}
