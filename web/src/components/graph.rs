//! A graph from the worker, drawn, with the selection marked in it.

use crate::focus::use_focus;
use crate::glue::GraphCanvas;
use std::rc::Rc;
use unspool_core::view::{Focus, Graph, GraphNode};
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
}

#[component]
pub fn GraphView(props: &Props) -> Html {
    let element = use_node_ref();
    let canvas = use_state(|| None::<Rc<GraphCanvas>>);
    let focus = use_focus();
    // The canvas keeps its handlers for life, so they look here for what is current.
    let current = use_mut_ref(|| None);
    current.replace(Some((props.graph.clone(), props.on_pick.clone(), focus.clone())));

    use_effect_with((), {
        let (element, canvas) = (element.clone(), canvas.setter());
        move |()| {
            let handler = |picks: bool| {
                let current = current.clone();
                Closure::<dyn Fn(Option<u32>)>::new(move |number: Option<u32>| {
                    let Some((Some(graph), on_pick, focus)) = current.borrow().clone() else { return };
                    match number.and_then(|number| graph.nodes.get(number as usize)) {
                        Some(node) if picks => {
                            focus.select_lines(&node.ir_lines);
                            on_pick.emit(node.clone());
                        }
                        node => focus.hover_lines(node.map_or(&[], |node| &node.ir_lines)),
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
    use_marks(canvas.clone(), props.graph.clone(), "selected", focus.selected.clone());
    use_marks(canvas.clone(), props.graph.clone(), "hovered", focus.hovered.clone());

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
fn use_marks(canvas: Option<Rc<GraphCanvas>>, graph: Option<Rc<Graph>>, class: &'static str, focus: Rc<Focus>) {
    use_effect_with((canvas.is_some(), graph, focus), move |(_, graph, focus)| {
        let (Some(canvas), Some(graph)) = (canvas, graph) else { return };
        let marked = (0..).zip(&graph.nodes).filter(|(_, node)| focus.touches(&node.ir_lines));
        canvas.mark(class, &marked.map(|(number, _)| number).collect::<Vec<u32>>());
    });
}
