//! Judges what a mail server said when it did not deliver a mail.
//!
//! Stopping a good address costs its owner their turns, and not stopping a dead one costs a few
//! bounces. So any sign of another cause outweighs every sign of a dead address.

/// What the lasting failure of one mail says about its recipient's address.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// The address does not exist.
    DeadAddress,
    /// No cause is given that we know, as in a bare 550.
    Unexplained,
    /// The cause is our mail, our server, a full mailbox or something that will pass.
    OtherCause,
}

/// Enhanced status codes (RFC 3463) for an address or a domain that does not exist, or takes no mail.
const DEAD_CODES: &str = "5.1.1 5.1.2 5.1.3 5.1.6 5.1.10 5.4.4";
/// Those for another cause, with `x` for any number: a passing fault, the sender's address,
/// Microsoft's cap on a sender, a full mailbox, a size, the mail system, a loop, Gmail's cap on a
/// sender, too many recipients, the content, and policy.
const OTHER_CODES: &str = "4.x.x 5.1.7 5.1.8 5.1.90 5.2.2 5.2.3 5.2.121 5.2.122 5.3.1 5.3.2 5.3.4 5.4.5 5.4.6 5.4.14 5.5.3 5.6.x 5.7.x";

// Phrases are in lower case. Each matches from the start of a word, so `block` is also `blocked`.
const DEAD_PHRASES: &str = "user unknown,unknown user,unknown recipient,recipient unknown,\
    unknown mailbox,mailbox unknown,unknown local part,unknown or illegal alias,no such user,\
    no such mailbox,no such recipient,no such address,no such account,no such person,\
    no such local user,no such domain,no mailbox here,user not found,recipient not found,\
    mailbox not found,address not found,account not found,user not exist,user not listed,\
    user does not exist,user doesn t exist,recipient does not exist,mailbox does not exist,\
    address does not exist,account does not exist,tried to reach does not exist,\
    invalid recipient,invalid mailbox,not a valid mailbox,not a valid recipient,\
    recipient name is not recognized,address you entered couldn t be found,\
    address couldn t be found,unrouteable address,unroutable address,host unknown,\
    host or domain name not found,couldn t find any host";
const OTHER_PHRASES: &str = "spam,junk,bulk,unsolicited,abuse,complaint,virus,malware,phish,\
    reputation,block,blacklist,black list,denylist,banned,dnsbl,rbl,policy,policies,content rejected,\
    spf,dkim,dmarc,authenticat,unauthenticated,ptr,rdns,reverse dns,helo,ehlo,client host,\
    relaying,relay access,relay not,to relay,\
    sender address,sender rejected,sender was rejected,sender verif,sender domain,sender unknown,\
    unknown sender,invalid sender,after mail from,to mail from,name was rejected,\
    quota,overquota,is full,mailbox full,box full,folder full,storage,disk space,\
    too large,too big,size limit,too many,rate limit,at a rate,limit exceeded,sending limit,frequency,throttl,\
    greylist,graylist,temporar,deferred";
/// A server that has taken the whole mail has accepted its recipient before. Some then say "unknown
/// user" when the user's own filter refuses the mail.
const LATE_PHRASES: &str = "end of data,after i sent the message,final data";

/// Whether an SMTP reply or a diagnostic says clearly that the recipient's address does not exist.
///
/// ```
/// use sealpost::mail::read::is_dead_address;
///
/// assert!(is_dead_address("550 5.1.1 no such user"));
/// assert!(!is_dead_address("550 5.0.0 refused"));
/// ```
pub fn is_dead_address(diagnostic: &str) -> bool {
    judge(diagnostic, "") == Failure::DeadAddress
}

/// Judges a `diagnostic`. The `notice` is what a bounce adds for people. That is often a list of all
/// possible causes, so it is read only for the step at which the mail failed.
pub(super) fn judge(diagnostic: &str, notice: &str) -> Failure {
    let words = Words::of(diagnostic);
    if words.has_code(OTHER_CODES) || words.has_phrase(OTHER_PHRASES) || words.is_passing_reply() {
        return Failure::OtherCause;
    }
    let is_late = || words.has_phrase(LATE_PHRASES) || Words::of(notice).has_phrase(LATE_PHRASES);
    match (words.has_code(DEAD_CODES) || words.has_phrase(DEAD_PHRASES)) && !is_late() {
        true => Failure::DeadAddress,
        false => Failure::Unexplained,
    }
}

/// A text without its addresses, host names and links, which may spell anything.
struct Words {
    /// In lower case, each after one space.
    plain: String,
    codes: Vec<String>,
}

impl Words {
    fn of(text: &str) -> Self {
        let (mut plain, mut codes) = (String::new(), Vec::new());
        let text = text.to_lowercase();
        let chunks = text.split(|c: char| c.is_whitespace() || "<>()[];,\"".contains(c));
        for chunk in chunks.filter(|chunk| !chunk.contains('@') && !chunk.contains("://")) {
            let numbers = chunk.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
            codes.extend(numbers.map(|n| n.trim_matches('.')).filter(is_code).map(String::from));
            let pieces = chunk.split(':').filter(|piece| !piece.trim_matches('.').contains('.'));
            let words = pieces.flat_map(|piece| piece.split(|c: char| !c.is_alphanumeric()));
            plain.extend(words.filter(|word| !word.is_empty()).flat_map(|word| [" ", word]));
        }
        Self { plain, codes }
    }

    fn has_phrase(&self, phrases: &str) -> bool {
        phrases.split(',').any(|phrase| self.plain.contains(&format!(" {phrase}")))
    }

    fn has_code(&self, patterns: &str) -> bool {
        let fits = |code: &str, pattern: &str| {
            code.split('.')
                .zip(pattern.split('.'))
                .all(|(is, wanted)| wanted == "x" || is == wanted)
        };
        self.codes.iter().any(|code| patterns.split(' ').any(|pattern| fits(code, pattern)))
    }

    /// Whether it begins with a reply code that asks to try again.
    fn is_passing_reply(&self) -> bool {
        let first = self.plain.split(' ').find(|word| !["", "smtp"].contains(word));
        first.is_some_and(|word| matches!(word.parse::<u16>(), Ok(400..500)))
    }
}

/// Whether a word is an enhanced status code, and not an IP address or a version.
fn is_code(word: &&str) -> bool {
    let is_number = |text: &str| (1..=3).contains(&text.len()) && text.parse::<u16>().is_ok();
    matches!(word.split('.').collect::<Vec<_>>()[..],
        ["4" | "5", subject, detail] if subject.len() == 1 && is_number(subject) && is_number(detail))
}
