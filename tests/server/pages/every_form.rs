//! Each form of the site does the same, however often it is sent and whichever answer arrives.

use std::path::Path;

use jiff::SignedDuration;
use sealpost::web::mailbox;
use serde_json::json;

use super::{
    browser::{Browser, between, field, mailed_link, without_form_keys},
    form::{Form, posting_forms},
};
use crate::app::{Answer, TestApp, TestGame};

/// How to reach one form, and what to send in it.
struct Case {
    template: &'static str,
    /// Tells the form from the others, in its template and on its page.
    mark: &'static str,
    /// `w` or `b` for a seat of the game, or `-` for a stranger.
    sender: char,
    /// A path, or a name that [`World::expand`] knows.
    page: &'static str,
    /// A game's name, and then what happens first, as [`World::act`] reads it.
    before: &'static str,
    /// What is typed and pressed.
    fields: &'static str,
}

const fn case(
    (template, mark): (&'static str, &'static str),
    (sender, page): (char, &'static str),
    before: &'static str,
    fields: &'static str,
) -> Case {
    Case { template, mark, sender, page, before, fields }
}

const INVITED: &str = "secret-agent";
const BEGUN: &str = "secret-agent; w seal c8; b seal b1";
const MATED: &str =
    "secret-agent; w seal c8; b seal b1; e4 c6 d4 d5 Nc3 dxe4 Nxe4 Nd7 Qe2 Ngf6 Nd6";
const TABLE: &str = "open-table; w seal one; b seal two";
const ADDRESSES: &str = "secret-agent; address alice@example.org; address ally@example.org";

#[rustfmt::skip]
const GAME_FORMS: &[Case] = &[
    case(("game/seal.html", r#"id="seal""#), ('b', "GAME"), INVITED, "text-agent=agent=g1"),
    case(("game/seal.html", r#"id="seal-whole""#), ('w', "GAME"), INVITED, "text-rest=random"),
    case(("game/step.html", ">Accept</button>"), ('b', "GAME"), "kriegspiel", "text=accept"),
    case(("game/step.html", r#"id="move""#), ('w', "GAME"), BEGUN, "text-move=e4"),
    case(("game/step.html", "Play this one"), ('w', "GAME"), "secret-agent; w commit agent=HASH; b seal b1", "text=e2e4"),
    case(("game/step.html", "specials"), ('b', "GAME"), MATED, "text=allow"),
    case(("game/step.html", "Accept the draw"), ('b', "GAME"), "kriegspiel; b accept; w draw", "text=draw"),
    case(("game/step.html", r#"value="claim""#), ('b', "GAME"), "kriegspiel; b accept; wait", "text=claim"),
    case(("game/step.html", r#"value="rematch""#), ('w', "GAME"), "kriegspiel; b accept; w resign", "text=rematch"),
    case(("game/step.html", "Accept the rematch"), ('b', "GAME"), "kriegspiel; b accept; w resign; w rematch", "text=accept"),
    case(("game/more.html", "Yes, "), ('w', "GAME"), BEGUN, "text=resign"),
    case(("game/own.html", "Reveal to all"), ('w', "GAME"), TABLE, "text=reveal secret"),
    case(("game/own.html", "more-secret"), ('w', "GAME"), TABLE, "text-more=bid=forty"),
    case(("game/own.html", "Add a line on the board"), ('b', "GAME"), BEGUN, "turn=0"),
    case(("game/own.html", "Clear all"), ('b', "GAME"), "secret-agent; w seal c8; b seal b1; b if e4 then e5", "text=if none"),
    case(("game/own.html", "plan-text"), ('b', "GAME"), BEGUN, "text-plan=if e4 then e5"),
    case(("game/own.html", r#"id="say""#), ('w', "GAME"), BEGUN, "text-say=Good luck"),
    case(("game/own.html", r#"value="mute""#), ('w', "GAME"), BEGUN, "text=mute"),
    case(("game/plan.html", r#"id="move""#), ('b', "PLAN"), BEGUN, "text-move=Nf3"),
    case(("game/plan.html", "Save this line"), ('b', "PLAN"), BEGUN, "text=if e4 then e5"),
];

#[rustfmt::skip]
const ACCOUNT_FORMS: &[Case] = &[
    case(("pages/account.html", "Rename"), ('w', "/account"), INVITED, "text-name=alicia"),
    case(("pages/account.html", "Set zone"), ('w', "/account"), INVITED, "text-zone=Asia/Tokyo"),
    case(("pages/account.html", "Send mail here"), ('w', "/account"), ADDRESSES, "do=remove-address"),
    case(("pages/account.html", "add-address"), ('w', "/account"), ADDRESSES, "email=third@example.org&do=add-address"),
    case(("pages/account.html", "mail-off"), ('w', "/account"), ADDRESSES, "do=mail-off"),
    case(("pages/account.html", "digest daily"), ('w', "/account"), ADDRESSES, "text=digest daily"),
    case(("pages/account.html", "letters on"), ('w', "/account"), ADDRESSES, "text=letters on"),
    case(("pages/account.html", "Set letters"), ('w', "/account"), ADDRESSES, "text=notation de"),
    case(("pages/account.html", "Go away"), ('w', "/account"), BEGUN, "text-span=10 days"),
    case(("pages/account.html", "I am back"), ('w', "/account"), "secret-agent; w vacation 5d", "text=vacation end"),
    case(("pages/account.html", "Hold my own"), ('w', "/account"), INVITED, "text=custody own"),
    case(("pages/account.html", "Unblock"), ('w', "/account"), "kriegspiel; b accept; w block bob", "text=unblock bob"),
    case(("pages/account.html", "text-handle"), ('b', "/account"), INVITED, "text-handle=alice"),
    case(("pages/account.html", "Revoke"), ('w', "/account"), INVITED, "do=revoke"),
    case(("pages/account.html", "Make a token"), ('w', "/account"), INVITED, "kind=api"),
    case(("pages/account.html", "Sign out everywhere"), ('w', "/account"), INVITED, "where=everywhere"),
    case(("pages/account.html", "Download my data"), ('w', "/account"), INVITED, ""),
    case(("pages/account.html", "Delete for good"), ('w', "/account"), BEGUN, "handle=alice"),
    case(("pages/guest.html", r#"name="email""#), ('w', "/account"), INVITED, "email=alice@example.org"),
    case(("pages/guest.html", "Or get a private link"), ('w', "/account"), INVITED, "kind=link"),
];

#[rustfmt::skip]
const OTHER_FORMS: &[Case] = &[
    case(("pages/front.html", "Play the house"), ('-', "/"), INVITED, "handle=carol&against=house"),
    case(("pages/new.html", "Start the game"), ('w', "/new/kriegspiel"), INVITED, "people=new@example.org"),
    case(("pages/new_event.html", "Invite them"), ('w', "/new/kriegspiel/event"), INVITED, "people=alice bob"),
    case(("pages/event.html", "Accept"), ('b', "EVENT"), INVITED, "text=accept"),
    case(("pages/invite.html", "Take the seat"), ('-', "INVITE"), INVITED, "handle=carol"),
    case(("pages/sign_in.html", r#"id="email""#), ('-', "/sign-in"), INVITED, "email=carol@example.org"),
    case(("pages/sign_in.html", r#"value="phrase""#), ('-', "/sign-in"), INVITED, "action=PRIVATE-LINK"),
    case(("pages/link.html", "primary full"), ('-', "MAILED-LINK"), INVITED, ""),
    case(("pages/link.html", "primary full"), ('-', "PRIVATE-LINK"), INVITED, ""),
    case(("pages/join.html", "Join them"), ('b', "JOINING-LINK"), ADDRESSES, "do=join"),
    case(("pages/audit.html", "Audit it"), ('-', "/audit"), BEGUN, "record=RECORD"),
    case(("mail/mailbox.html", r#"id="from""#), ('-', "MAILBOX"), INVITED, "text=new kriegspiel house"),
    case(("mail/mailbox_mail.html", r#"id="text""#), ('-', "MAIL"), "kriegspiel; address alice@example.org; b accept", "text=say hello"),
    case(("mail/notice.html", "primary"), ('-', "UNSUBSCRIBE"), "kriegspiel; address alice@example.org; b accept", ""),
];

const COUNTED: [&str; 16] = [
    "players",
    "handles",
    "addresses",
    "tokens",
    "requests",
    "approaches",
    "blocks",
    "pauses",
    "games",
    "seats",
    "held",
    "chat",
    "series",
    "events",
    "entrants",
    "inbound",
];

/// A server on which alice, as White, has invited bob.
struct World {
    app: TestApp,
    game: TestGame,
}

impl World {
    /// With the sender's browser, and their form ready to send.
    async fn of(case: &Case) -> (Self, Browser, Form) {
        let (app, mut steps) = (TestApp::new().await, case.before.split("; "));
        let game = match steps.next().unwrap() {
            "open-table" => app.open_table(&["alice", "bob"], json!({})).await.into(),
            name => app.game(name, json!({})).await,
        };
        let world = Self { app, game };
        for step in steps {
            world.act(step).await;
        }
        let mut browser = match case.sender {
            'w' => Browser::of(&world.app, &world.game.white.client).await,
            'b' => Browser::of(&world.app, &world.game.black.client).await,
            _ => Browser::new(&world.app),
        };
        let address = world.expand(case.page).await;
        let page = match case.page {
            "PLAN" => {
                let line = [("turn", "0"), ("line", "e2e4"), ("line", "e7e5")];
                browser.post(&address, &line).await.text
            }
            _ => browser.page(&address).await,
        };
        let mut form = Form::on(&page, &address, case.mark);
        for (name, value) in case.fields.split('&').filter_map(|field| field.split_once('=')) {
            match (name, world.expand(value).await) {
                ("action", address) => form.action = address,
                (_, value) => form = form.with(name, &value),
            }
        }
        (world, browser, form)
    }

    async fn act(&self, step: &str) {
        match step.replace("HASH", &"a".repeat(64)).split_once(' ') {
            Some(("w", text)) => _ = self.game.white.sends(text).await,
            Some(("b", text)) => _ = self.game.black.sends(text).await,
            Some(("address", email)) => {
                let link = mailed_link(&self.app, email, Some("alice")).await;
                Browser::new(&self.app).submit(&link, &[]).await;
            }
            Some(_) => self.game.play(step).await,
            None => self.app.advance(SignedDuration::from_hours(8 * 24)).await,
        }
    }

    async fn expand(&self, name: &str) -> String {
        let (app, alice) = (&self.app, &self.game.white.client);
        match name {
            "GAME" => format!("/games/{}", self.game.id),
            "PLAN" => format!("/games/{}/plan", self.game.id),
            "RECORD" => self.game.record().await,
            "MAILED-LINK" => mailed_link(app, "carol@example.org", None).await,
            "JOINING-LINK" => mailed_link(app, "alice@example.org", Some("bob")).await,
            "PRIVATE-LINK" => {
                let mut browser = Browser::of(app, alice).await;
                field(&browser.post("/account/tokens", &[("kind", "link")]).await.text, "secret")
                    .into()
            }
            "INVITE" => {
                let view = alice.post("/games", json!({"game": "kriegspiel"})).await.ok();
                view["invite_url"].as_str().unwrap().into()
            }
            "EVENT" => {
                let done = alice.post("/commands", json!({"text": "event kriegspiel alice bob"}));
                format!("/events/{}", done.await.ok()["event"].as_str().unwrap())
            }
            "MAILBOX" => mailbox::url(&app.server.post).unwrap(),
            "MAIL" => between(&self.mailbox().await, r#"class="item" href=""#, "\"").into(),
            "UNSUBSCRIBE" => {
                let mail =
                    between(&self.mailbox().await, r#"class="item" href=""#, "\"").to_owned();
                let body = Browser::new(app).page(&format!("{mail}/body")).await;
                format!("/unsubscribe/{}", between(&body, "/unsubscribe/", "\""))
            }
            plain => plain.into(),
        }
    }

    /// Its page, once all mail has gone out.
    async fn mailbox(&self) -> String {
        self.app.wait_for_outbox().await;
        Browser::new(&self.app).page(&mailbox::url(&self.app.server.post).unwrap()).await
    }

    /// How many there are of everything.
    async fn state(&self) -> Vec<(&str, usize)> {
        let mut counts = vec![("mails", self.mailbox().await.matches("class=\"item\"").count())];
        for table in COUNTED {
            counts.push((table, self.app.storage.count(&format!("SELECT 1 FROM {table}")).await));
        }
        let record = self.app.stranger().get(&format!("/games/{}/record", self.game.id)).await;
        counts.push(("lines", record.text.lines().count()));
        counts
    }
}

/// All that a person sees of an answer: where it leads, who is then signed in, and the page.
async fn seen(browser: &mut Browser, answer: Answer) -> [String; 3] {
    assert!(answer.status < 400, "{}: {}", answer.status, answer.text);
    let location = answer.headers.get("location").map_or("", |path| path.to_str().unwrap());
    let page = if location.is_empty() { answer.text.clone() } else { browser.page(location).await };
    [location.into(), browser.cookie.clone(), without_form_keys(&page)]
}

async fn check(case: &Case) {
    println!("{} {}", case.template, case.mark);
    let (once, mut browser, form) = World::of(case).await;
    let answer = browser.send(form.request(&browser)).await;
    let (status, is_signed_in) = (answer.status, !browser.cookie.ends_with('='));

    // A browser takes nothing from an answer that is lost, or that a second tap has overtaken.
    let (often, mut browser, form) = World::of(case).await;
    let mut taps = [browser.clone(), browser.clone()];
    let [one, two] = &mut taps;
    let answers = tokio::join!(one.send(form.request(&browser)), two.send(form.request(&browser)));
    assert_eq!((answers.0.status, !one.cookie.ends_with('=')), (status, is_signed_in));
    let state = often.state().await;
    assert_eq!(state, once.state().await);
    let first = seen(one, answers.0).await;
    assert_eq!(seen(two, answers.1).await, first);
    for _ in ["with the first answer lost", "with it taken"] {
        let answer = browser.send(form.request(&browser)).await;
        assert_eq!(seen(&mut browser, answer).await, first);
    }
    assert_eq!(often.state().await, state);
    tokio::join!(once.app.server.stop(), often.app.server.stop());
}

#[tokio::test]
async fn a_game_s_forms_count_once() {
    for case in GAME_FORMS {
        check(case).await;
    }
}

#[tokio::test]
async fn the_forms_of_settings_count_once() {
    for case in ACCOUNT_FORMS {
        check(case).await;
    }
}

#[tokio::test]
async fn the_other_forms_count_once() {
    for case in OTHER_FORMS {
        check(case).await;
    }
}

#[test]
fn every_form_has_a_case() {
    let (root, mut found) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("templates"), 0);
    let mut paths = vec![root.clone()];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        for form in posting_forms(&std::fs::read_to_string(&path).unwrap()) {
            let mut cases = [GAME_FORMS, ACCOUNT_FORMS, OTHER_FORMS].into_iter().flatten();
            let has_case =
                cases.any(|case| root.join(case.template) == path && form.contains(case.mark));
            assert!(has_case, "Add a case for this form of {}:\n<form{form}", path.display());
            found += 1;
        }
    }
    assert!(found > 40, "only {found} forms were found");
}
