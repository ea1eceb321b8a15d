//! A graph from the worker, drawn, with the selection marked in it.

use crate::focus::use_focus;
use crate::glue::GraphCanvas;
use crate::state::use_store;
use std::rc::Rc;
use unspool_core::view::{Focus, Graph, GraphNode, Selection};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub title: AttrValue,
    #[prop_or_default]
    pub remark: AttrValue,
    pub graph: Option<Rc<Graph>>,
    /// Called as well as the node being selected.
    #[prop_or_default]
    pub on_pick: Callback<GraphNode>,
    /// Given the key of a fold that is clicked.
    #[prop_or_default]
    pub on_unfold: Callback<u32>,
    /// The key of the node that was picked, if that is to outlast this view.
    #[prop_or_default]
    pub picked: Option<u32>,
}

#[component]
pub fn GraphView(props: &Props) -> Html {
    let element = use_node_ref();
    let canvas = use_state(|| None::<Rc<GraphCanvas>>);
    let (store, focus) = (use_store(), use_focus());
    // The key of the node that was last picked, and the number of the one under the pointer.
    let (picked, pointed_at) = (use_state_eq(|| None), use_state_eq(|| None));
    // The canvas keeps its handlers for life, so they look here for what is current.
    let current = use_mut_ref(|| None);
    current.replace(Some((props.graph.clone(), props.on_pick.clone(), props.on_unfold.clone(), focus.clone())));

    use_effect_with((), {
        let (element, canvas) = (element.clone(), canvas.setter());
        let (picked, pointed_at) = (picked.setter(), pointed_at.setter());
        move |()| {
            let handler = |picks: bool| {
                let (current, picked, pointed_at) = (current.clone(), picked.clone(), pointed_at.clone());
                Closure::<dyn Fn(Option<u32>)>::new(move |number: Option<u32>| {
                    let Some((Some(graph), on_pick, on_unfold, focus)) = current.borrow().clone() else { return };
                    match number.and_then(|number| Some((number, graph.nodes.get(number as usize)?))) {
                        Some((number, _)) if picks && graph.folds.contains(&number) => {
                            on_unfold.emit(graph.keys[number as usize]);
                        }
                        Some((number, node)) if picks => {
                            picked.set(Some(graph.keys[number as usize]));
                            focus.select_lines(&node.ir_lines);
                            on_pick.emit(node.clone());
                        }
                        found => {
                            pointed_at.set(number);
                            focus.hover_lines(found.map_or(&[], |(_, node)| &node.ir_lines));
                        }
                    }
                })
                .into_js_value()
            };
            let made =
                Rc::new(GraphCanvas::new(&element.cast().expect("it is drawn"), &handler(true), &handler(false)));
            canvas.set(Some(made.clone()));
            move || made.destroy()
        }
    });
    let canvas = (*canvas).clone();
    use_effect_with((canvas.is_some(), props.graph.clone()), {
        let canvas = canvas.clone();
        move |(_, graph)| canvas.zip(graph.as_ref()).into_iter().for_each(|(canvas, graph)| canvas.show(&graph.dot))
    });
    // Many nodes may come from one line. The one that was picked is marked alone for as long as its selection stands.
    let alone = props.graph.as_ref().zip(props.picked.or(*picked)).and_then(|(graph, key)| {
        let number = graph.keys.iter().position(|&other| other == key)?;
        let lines = &graph.nodes[number].ir_lines;
        let stands = store.selection == (!lines.is_empty()).then(|| Selection::Ir(lines.clone()));
        stands.then_some(number as u32)
    });
    let marked = |alone: Option<u32>, focus: &Focus| {
        let nodes = (0..).zip(props.graph.iter().flat_map(|graph| &graph.nodes));
        let touched = nodes.filter(|(_, node)| focus.touches(&node.ir_lines)).map(|(number, _)| number);
        alone.map_or_else(|| touched.collect(), |number| vec![number])
    };
    use_marks(canvas.clone(), "selected", marked(alone, &focus.selected));
    use_marks(canvas.clone(), "hovered", marked(*pointed_at, &focus.hovered));

    let act = |action: fn(&GraphCanvas, &str)| {
        let (canvas, title) = (canvas.clone(), props.title.clone());
        Callback::from(move |_| canvas.iter().for_each(|canvas| action(canvas, &title)))
    };
    let save = act(|canvas, title| canvas.save(&format!("{}.svg", title.to_lowercase().replace(' ', "-"))));
    html! {
        <figure class="graph" aria-label={&props.title}>
            <figcaption>
                <span>{&props.title}{" "}<code class="faint">{&props.remark}</code></span>
                <button class="quiet" aria-label="Zoom out" onclick={act(|canvas, _| canvas.zoom(0.8))}>{"−"}</button>
                <button class="quiet" aria-label="Zoom in" onclick={act(|canvas, _| canvas.zoom(1.25))}>{"+"}</button>
                <button class="quiet" onclick={act(|canvas, _| canvas.fit())}>{"Fit"}</button>
                <button class="quiet" aria-label="Save as SVG" title="Save as SVG" onclick={save}>{"SVG"}</button>
            </figcaption>
            <div class="canvas" ref={element} tabindex="0" role="group" aria-label="Drawing: arrow keys pan, + and - zoom" />
            if let Some(note) = props.graph.as_ref().and_then(|graph| graph.note.clone()) {
                <p class="note">{note}</p>
            }
        </figure>
    }
}

#[hook]
fn use_marks(canvas: Option<Rc<GraphCanvas>>, class: &'static str, nodes: Vec<u32>) {
    use_effect_with((canvas.is_some(), nodes), move |(_, nodes)| canvas.iter().for_each(|it| it.mark(class, nodes)));
}
