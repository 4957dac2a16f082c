//! Today's weather from wttr.in: a tool that calls a web API.

use std::fmt::Write;
use std::time::Duration;

use mcp_core::{Error, Result, Server, Tool};
use reqwest::{Client, StatusCode};
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

/// A real report is about 50 kB.
const MAX_REPORT_BYTES: usize = 1 << 20;

#[derive(Deserialize, JsonSchema)]
struct GetWeather {
    /// A city, with its country if the name is common: `Lyon`, `Perth, Australia`.
    #[schemars(length(min = 1, max = 100))]
    city: String,
}

/// The weather server, which asks the wttr.in service at `base`.
pub fn server(base: Url, timeout: Duration) -> reqwest::Result<Server> {
    let client = Client::builder().timeout(timeout).user_agent("mcp-weather/0.1").build()?;
    let get_weather = Tool::new(
        "get_weather",
        "Gives a city's current weather, and its temperatures for the next days.",
        async move |args: GetWeather, _| {
            Ok(describe(&fetch(&client, base, args.city.trim()).await?))
        },
    );
    Ok(Server::new("weather", "0.1.0").tool(get_weather.title("Get the weather").read_only()))
}

async fn fetch(client: &Client, mut url: Url, city: &str) -> Result<Report> {
    // With no name in the path, wttr.in would answer for wherever this machine is.
    if !city.contains(char::is_alphanumeric) {
        return Err(Error::invalid_arguments("`city` must be the name of a place."));
    }
    url.path_segments_mut()
        .map_err(|()| "The service's URL cannot have a path.")?
        .pop_if_empty()
        .push(city);
    url.set_query(Some("format=j1"));
    let mut response = client.get(url).send().await.map_err(unreachable)?;
    let (status, mut body) = (response.status(), Vec::new());
    while body.len() < MAX_REPORT_BYTES
        && let Some(chunk) = response.chunk().await.map_err(unreachable)?
    {
        body.extend(chunk);
    }
    // It says so with a 404, whose body may be another city's weather, or in words with a 200.
    if status == StatusCode::NOT_FOUND || body.starts_with(b"Unknown location") {
        return Err(format!(
            "The weather service knows no city {city:?}. Check the spelling, or add the country."
        )
        .into());
    }
    if !status.is_success() {
        return Err(format!("The weather service answered {status}. Try again later.").into());
    }
    Ok(serde_json::from_slice(&body)
        .map_err(|_| "The weather service sent no report. Try again later.")?)
}

fn unreachable(error: reqwest::Error) -> &'static str {
    if error.is_timeout() {
        "The weather service did not answer in time. Try again later."
    } else {
        "The weather service cannot be reached. Check the network connection."
    }
}

/// The parts of `format=j1` that are used. It sends every number as a string.
#[derive(Deserialize)]
struct Report {
    current_condition: [Conditions; 1],
    #[serde(default)]
    nearest_area: Vec<Area>,
    #[serde(default)]
    weather: Vec<Day>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Conditions {
    #[serde(rename = "temp_C")]
    celsius: String,
    #[serde(rename = "temp_F")]
    fahrenheit: Option<String>,
    humidity: String,
    windspeed_kmph: String,
    weather_desc: [Text; 1],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Area {
    area_name: [Text; 1],
    country: [Text; 1],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Day {
    date: String,
    mintemp_c: String,
    maxtemp_c: String,
}

#[derive(Deserialize)]
struct Text {
    value: String,
}

fn describe(Report { current_condition: [now], nearest_area, weather }: &Report) -> String {
    let mut text = String::new();
    // The service guesses at names, so the model should see which place it chose.
    if let Some(Area { area_name: [name], country: [country] }) = nearest_area.first() {
        _ = writeln!(text, "Place: {}, {}", name.value, country.value);
    }
    _ = write!(text, "Now: {}, {} °C", now.weather_desc[0].value.trim(), now.celsius);
    if let Some(fahrenheit) = &now.fahrenheit {
        _ = write!(text, " ({fahrenheit} °F)");
    }
    _ = write!(text, ", humidity {} %, wind {} km/h", now.humidity, now.windspeed_kmph);
    for day in weather {
        _ = write!(text, "\n{}: {} to {} °C", day.date, day.mintemp_c, day.maxtemp_c);
    }
    text
}
