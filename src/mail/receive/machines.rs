//! Mail from machines is never answered, but a bounce or a complaint may stop mail to its address.

use crate::{
    mail::{
        Fate, Post,
        read::{Failure, Machine, Received},
        token::Token,
    },
    moderator::Result,
    store::{Delivery, Effect},
};

impl Post {
    pub(super) async fn heed_machine(&self, mail: &Received, machine: Machine) -> Result<Fate> {
        let returned = match &machine {
            Machine::Bounce(_, returned) | Machine::Complaint(returned) => returned.as_str(),
            Machine::Other | Machine::Perhaps => "",
        };
        // Only a token shows that we sent the mail, and to whom: anyone can write a bounce.
        let ours = || returned.lines().filter(|line| line.contains(self.own.address().domain()));
        let mut tokens = self.tokens(mail);
        tokens.extend(ours().flat_map(Token::find_all));
        let Some(proof) = self.prove(tokens, None).await? else {
            return Ok(Fate::Kept);
        };
        let Some(main) = proof.main() else { return Ok(Fate::Handled) };

        let (moderator, mut work) = (&self.moderator, self.moderator.work());
        let id = self.identify(mail, &[returned.into()]);
        work.change.note_mail(&id, &id, Effect::None, work.now);
        match &machine {
            Machine::Bounce(Failure::DeadAddress, _) => moderator.stop_address(work, main).await?,
            Machine::Bounce(Failure::Unexplained, _) => {
                let failed = ours().find_map(our_message_id).unwrap_or_default();
                let failed = moderator.keys().mac("bounce", &[failed.to_lowercase().as_bytes()]);
                moderator.note_unexplained_bounce(work, main, &failed).await?;
            }
            Machine::Complaint(_) if main.delivery != Delivery::Stopped => {
                moderator.stage_no_mail(&mut work, main.player, Delivery::Stopped).await?;
                moderator.commit(work).await?;
            }
            _ => {}
        }
        Ok(Fate::Handled)
    }
}

/// The `TOKEN.SERIAL` that begins the `Message-ID` of each mail of ours, if a line has one.
fn our_message_id(line: &str) -> Option<&str> {
    let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    words.find(|word| {
        word.split_once('.').is_some_and(|(token, _)| Token::find_all(token).next().is_some())
    })
}
