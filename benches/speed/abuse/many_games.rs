//! One player with as many games as they may have.

use serde_json::json;

use super::stage::{Limits, Stage, at_once};
use crate::Result;

pub async fn of_one_player(mut stage: Stage) -> Result<()> {
    let account = |stage: &Stage, text: String| {
        stage.post("/api/v1/commands").bearer_auth(&stage.players[0]).json(&json!({"text": text}))
    };
    let load = async |stage: &Stage| {
        at_once((0..200).map(|_| account(stage, "new secret-agent trudy".into()))).await
    };
    stage.measure("200 invitations to one player", Limits::Default, load).await?;
    let load = async |stage: &Stage| {
        let new = "new secret-agent house seat=black choices=random";
        let outcome = at_once((0..195).map(|_| account(stage, new.into()))).await;
        tokio::time::sleep(std::time::Duration::from_secs(10)).await;
        outcome
    };
    stage.measure("195 games in which the house must move", Limits::Default, load).await?;

    stage.restart(Limits::Off).await?;
    for _ in 0..1800 {
        stage.game("secret-agent", json!({})).await?;
    }
    let load = async |stage: &Stage| {
        let texts = ["vacation 1d", "vacation end"].into_iter().cycle().take(40);
        at_once(texts.map(|text| account(stage, text.into()))).await
    };
    stage.measure("40 changes of vacation, with 2,000 games", Limits::Default, load).await?;
    let load = async |stage: &Stage| {
        at_once((0..40).map(|number| account(stage, format!("name mallory{number}")))).await
    };
    stage.measure("40 changes of name, with those games", Limits::Default, load).await?;
    let load = async |stage: &Stage| {
        at_once((0..100).map(|_| stage.get("/api/v1/me/games").bearer_auth(&stage.players[0])))
            .await
    };
    stage.measure("100 lists of those games", Limits::Default, load).await?;
    let load = async |stage: &Stage| {
        at_once([stage.delete("/api/v1/me").bearer_auth(&stage.players[0])]).await
    };
    stage.measure("Deleting that account", Limits::Default, load).await
}
