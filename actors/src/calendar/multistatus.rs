//! Reading a `WebDAV` multistatus answer.

use roxmltree::{Document, Node};

/// What is needed of one `response`. A property that the server lacks is empty, and so left out.
#[derive(Debug)]
#[expect(clippy::struct_excessive_bools, reason = "they are separate properties")]
pub struct Resource {
    pub href: String,
    pub name: Option<String>,
    pub is_calendar: bool,
    /// It is a calendar, and not one for tasks or notes alone.
    pub holds_events: bool,
    /// The server lists what the user may do, and adding to it is not among that.
    pub is_read_only: bool,
    pub principal: Option<String>,
    pub home: Option<String>,
    pub calendar_data: Option<String>,
    /// The server says that it has more than it sent.
    pub is_truncated: bool,
}

fn all<'a, 'x>(node: Node<'a, 'x>, name: &str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants().filter(move |node| node.tag_name().name() == name)
}

fn text(node: Node<'_, '_>) -> Option<String> {
    node.text().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}

impl Resource {
    fn read(response: Node<'_, '_>) -> Option<Self> {
        let own =
            |name| response.children().find(|child| child.tag_name().name() == name).and_then(text);
        let href_in =
            |name| all(response, name).filter_map(|link| link.first_element_child()).find_map(text);
        let is_calendar = all(response, "calendar").next().is_some();
        let kinds: Vec<_> =
            all(response, "comp").filter_map(|kind| kind.attribute("name")).collect();
        let rights: Vec<_> = all(response, "privilege")
            .filter_map(|right| Some(right.first_element_child()?.tag_name().name()))
            .collect();
        Some(Self {
            href: own("href")?,
            name: all(response, "displayname").find_map(text),
            is_calendar,
            holds_events: is_calendar && (kinds.is_empty() || kinds.contains(&"VEVENT")),
            is_read_only: !(rights.is_empty()
                || ["all", "write", "write-content", "bind"]
                    .iter()
                    .any(|right| rights.contains(right))),
            principal: href_in("current-user-principal"),
            home: href_in("calendar-home-set"),
            calendar_data: all(response, "calendar-data").find_map(text),
            is_truncated: own("status").is_some_and(|status| status.contains(" 507")),
        })
    }
}

/// The resources in `xml`, if it is a multistatus.
pub fn parse(xml: &[u8]) -> Option<Vec<Resource>> {
    let document = Document::parse(str::from_utf8(xml).ok()?).ok()?;
    let root =
        Some(document.root_element()).filter(|root| root.has_tag_name(("DAV:", "multistatus")))?;
    root.children()
        .filter(|child| child.has_tag_name(("DAV:", "response")))
        .map(Resource::read)
        .collect()
}
