//! Mail from machines is never answered, but a bounce or a complaint stops mail to its address.

use crate::{
    mail::{
        Fate, Post,
        read::{Machine, Received},
        token::Token,
    },
    moderator::Result,
    store::{Delivery, Effect},
};

impl Post {
    pub(super) async fn heed_machine(&self, mail: &Received, machine: Machine) -> Result<Fate> {
        let (returned, why) = match &machine {
            Machine::HardBounce(returned) => (returned.as_str(), Some(Delivery::Bounced)),
            Machine::Complaint(returned) => (returned.as_str(), Some(Delivery::Stopped)),
            Machine::Other => ("", None),
        };
        // Only a token shows that we sent the mail, and to whom: anyone can write a bounce.
        let lines = returned.lines().filter(|line| line.contains(self.own.address().domain()));
        let mut tokens = self.tokens(mail);
        tokens.extend(lines.flat_map(Token::find_all));
        let Some(proof) = self.prove(tokens, None).await? else {
            return Ok(Fate::Kept);
        };
        let main = proof.addresses.first().filter(|main| main.email == proof.mailed);
        if let Some((why, main)) = why.zip(main.filter(|main| main.delivery == Delivery::On)) {
            let mut work = self.moderator.work();
            let id = self.identify(mail, &[returned.into()]);
            work.change.note_mail(&id, &id, Effect::None, work.now);
            self.moderator.stage_no_mail(&mut work, main.player, why).await?;
            self.moderator.commit(work).await?;
        }
        Ok(Fate::Handled)
    }
}
