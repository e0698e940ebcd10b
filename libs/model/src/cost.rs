//! What a server says that an answer cost.

use serde_json::Value;

use crate::json::amount;

/// In billionths of a US dollar. `header` is LiteLLM's, which gives 0 for a model whose price it does not know.
pub fn reported(usage: &Value, header: Option<&str>) -> Option<u64> {
    // With the user's own upstream key, OpenRouter's `cost` is only its fee.
    let upstream = amount(&usage["cost_details"]["upstream_inference_cost"])
        .filter(|_| usage["is_byok"] == true);
    let usd = amount(&usage["cost"])
        .map(|cost| cost + upstream.unwrap_or(0.0))
        .or_else(|| amount(&usage["cost"]["total_cost"])) // Perplexity
        .or_else(|| Some(amount(&usage["cost_in_usd_ticks"])? / 1e10)) // xAI
        .or_else(|| amount(&usage["estimated_cost"])) // DeepInfra
        .or_else(|| amount(&header?.into()).filter(|usd| *usd > 0.0))?;
    Some((usd * 1e9).round() as u64)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn each_servers_field_is_read() {
        let details = json!({"upstream_inference_cost": 0.02});
        let routed =
            |cost, is_byok| json!({"cost": cost, "is_byok": is_byok, "cost_details": details});
        for (usage, header, nano_usd) in [
            (routed(0.02, false), None, Some(20_000_000)),
            (routed(0.001, true), None, Some(21_000_000)),
            (json!({"cost": 0}), None, Some(0)),
            (json!({"cost": {"request_cost": 0.006, "total_cost": 0.01}}), None, Some(10_000_000)),
            (json!({"cost_in_usd_ticks": 37_756_000}), None, Some(3_775_600)),
            (json!({"estimated_cost": 1.81e-6}), None, Some(1_810)),
            (json!(null), Some("2.5e-05"), Some(25_000)),
            (json!({"cost": null}), Some("0.0"), None),
            (json!({"cost": -1}), Some("None"), None),
        ] {
            assert_eq!(super::reported(&usage, header), nano_usd, "{usage} {header:?}");
        }
    }
}
