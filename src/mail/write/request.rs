//! The mails that ask an address to confirm something.

use super::{Draft, Page, page::Block, prompt, proposal, queries};
use crate::{
    games::{Refusal, all_of},
    mail::{
        Post, Subscriber,
        receive::Pending,
        token::{Token, Topic},
    },
    moderator::{About, Joining, Query, RequestId, Result},
    store::{Delivery, Email},
    table::{AccountCommand, Command},
};

const IF_NOT_YOU: &str = "Was it not you? Then ignore this mail, and nothing will happen.";

impl Post {
    pub(super) async fn address_request(
        &self,
        email: &Email,
        id: RequestId,
    ) -> Result<Option<Draft>> {
        let moderator = &self.moderator;
        let address = moderator.store().address(email).await?;
        // A player who has turned mail off can still sign in; a stranger who refused it gets none.
        let has_refused = address.is_some_and(|a| a.delivery == Delivery::Stopped && !a.confirmed);
        let Some(request) = moderator.address_request(id).await?.filter(|_| !has_refused) else {
            return Ok(None);
        };
        let mut page = Page::default();
        match (request.asker, moderator.joining_for(&request).await?) {
            (_, Some(Joining { from, into, .. })) => {
                page.subject = "Join two accounts on Sealpost?".into();
                page.lead(format!(
                    "{} asks for this address, which is that of {}.",
                    from.handle, into.handle
                ));
                page.text("If both are you, the link says what joining them would do, and asks.");
                page.add(Block::Link("See what would be joined", moderator.confirm_url(id)));
            }
            (Some(asker), None) => {
                let handle = moderator.active_player(asker).await?.handle;
                page.subject = "Confirm your address for Sealpost".into();
                page.lead(format!("{handle} asks to play by mail from this address."));
                page.text("Reply with one word, or follow the link.");
                page.commands([("To go ahead", "confirm")]);
                page.add(Block::Link("Confirm this address", moderator.confirm_url(id)));
            }
            (None, None) => {
                page.subject = "Sign in to Sealpost".into();
                page.lead("Here is your link for signing in.");
                page.add(Block::Link("Sign in", moderator.confirm_url(id)));
            }
        }
        page.text("The link works once, within a day.").text(IF_NOT_YOU);
        Ok(Some(self.request_draft(email, id, page).await?))
    }

    pub(super) async fn command_request(
        &self,
        email: &Email,
        id: RequestId,
    ) -> Result<Option<Draft>> {
        let Some(pending) = self.moderator.request::<Pending>(id).await? else { return Ok(None) };
        let commands = pending.commands();
        let is_public = |query: &Query| {
            matches!(query, Query::Help | Query::Rules(_) | Query::Challenges)
                && pending.alias.is_none()
        };
        let mut page = Page::new("Confirm your mail to Sealpost");
        match &commands[..] {
            // These are the same for everyone, so to answer them costs no more than to ask.
            [only] if let Some(query) = Query::of(only).filter(is_public) => {
                page.subject = queries::subject(&query).into();
                self.answer_public(&mut page, &query, None, None).await?;
                page.commands([("To start a game, reply", "new GAME bob@example.org")]);
            }
            _ if pending.lacks_game() => {
                page.lead("Nothing was done.");
                page.quote("This came from your address, and is for one game:", &pending.shown());
                page.text("Send it as a reply to that game's latest mail.");
                page.commands([("For a list of your games", "games")]).text(IF_NOT_YOU);
            }
            // From an alias, a reply with the correction would only be asked about this again.
            _ if pending.alias.is_none()
                && let Err(Refusal(why)) = proposal::check_all(&commands, self.moderator.now()) =>
            {
                page.subject = "Your mail to Sealpost".into();
                page.lead("Nothing was done.").warning(why);
                page.quote("This came from your address:", &pending.shown());
                page.text("Reply with it put right.").text(IF_NOT_YOU);
            }
            _ => self.ask_to_confirm(&mut page, &pending, &commands).await?,
        }
        Ok(Some(self.request_draft(email, id, page).await?))
    }

    async fn ask_to_confirm(
        &self,
        page: &mut Page,
        pending: &Pending,
        commands: &[Command],
    ) -> Result<()> {
        page.lead("Please confirm. Nothing has been done yet.");
        let source = match &pending.alias {
            Some(alias) => format!(
                "This came from {alias}, which is not one of your addresses, in reply to a mail of yours:"
            ),
            None => "This came from your address:".into(),
        };
        page.quote(source, &pending.shown());
        commands.iter().filter_map(consequence).for_each(|warning| _ = page.warning(warning));
        page.commands([("To go ahead", "confirm")]);
        if pending.alias.is_some() {
            page.text(
                "That address will then be remembered as yours, and need no confirming again.",
            );
        }
        let address = self.moderator.store().address(&pending.mailed).await?;
        if address.is_none() {
            prompt::naming(page, None);
        }
        page.text(IF_NOT_YOU);
        if let (About::Game(game), Some(address)) = (pending.about, address) {
            let view = self.moderator.view(game, Some(address.player)).await?;
            let players = all_of(view.players().into_values().flatten().map(|it| it.as_str()));
            page.text(format!(
                "It is for this game of {}, with {players}. {}",
                view.game().title,
                view.headline()
            ));
            page.blocks.extend(view.scene().diagram.map(Block::Board));
        }
        Ok(())
    }

    async fn request_draft(&self, to: &Email, id: RequestId, mut page: Page) -> Result<Draft> {
        let address = self.moderator.store().address(to).await?;
        let subscriber = address.map_or(Subscriber::Asked(id), |a| Subscriber::Player(a.player));
        page.unsubscribe = self.unsubscribe_url(subscriber);
        let token = Token::new(self.moderator.keys(), (Topic::Request(id), None), None, to);
        page.reply_to = self.own.tagged(&token).map(|mailbox| mailbox.email.to_string());
        Ok(Draft {
            to: to.clone(),
            tells_of: Vec::new(),
            page,
            token,
            thread: None,
            in_reply_to: None,
        })
    }
}

/// What the reader must know before they confirm a command.
fn consequence(command: &Command) -> Option<&'static str> {
    Some(match command {
        Command::Stop => {
            "No more mail will be sent to you. Any games that you have running go on: your \
             vacation starts, your opponents are told, and when it runs out they can win on time."
        }
        Command::Account(AccountCommand::MailOff) => {
            "You will not hear of your turns, and your clocks will run."
        }
        Command::Account(AccountCommand::Address(_)) => {
            "Whoever reads that address will see your secrets, and can play for you."
        }
        Command::Account(AccountCommand::RemoveAddress(_)) => {
            "If it is your only address, this is the last mail that you get."
        }
        Command::Account(AccountCommand::Delete(_)) => {
            "You resign your running games. Your addresses, chat and settings are deleted for good, \
             so this is the last mail that you get. Your games' records stay."
        }
        _ => return None,
    })
}
