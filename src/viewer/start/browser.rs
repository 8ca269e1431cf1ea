//! Opening the viewer in a web page.

use std::error::Error;
use std::sync::Arc;

use wasm_bindgen::closure::Closure;
use web_sys::js_sys::Uint8Array;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::Window;

use super::app::{App, ExitSummary, sender_to};
use super::link::Link;
use super::message::ViewerMessage;
use super::notices::NoticeKind;
use super::platform::{Folder, MOST_BALLS, page};
use super::session::Session;
use super::user_file::UserFile;
use super::window::ViewerWindow;
use crate::render::{Gpu, GpuError};

/// Runs the visualizer in the page of `web/site`. This is not part of the library's API.
pub fn show_page() {
    std::panic::set_hook(Box::new(|panic| page::fail(&format!("carom has stopped on a bug of its own: {panic}"))));
    wasm_bindgen_futures::spawn_local(async {
        if let Err(error) = start().await {
            page::fail(&error.to_string());
        }
    });
}

async fn start() -> Result<(), Box<dyn Error>> {
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
    let no_graphics = "This browser offers neither WebGPU nor WebGL2, and carom needs one of them to draw. Turn on \
                       hardware acceleration in its settings, or try a recent Firefox, Chrome or Safari.";
    let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(page::canvas())).map_err(|_| no_graphics)?;
    let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
    let adapter = instance.request_adapter(&wanted).await.map_err(|_| no_graphics)?;
    let gpu = Gpu::connect(adapter.limits(), adapter).await?;

    let (complaint, mut link) = match Link::open(&page::query(), MOST_BALLS) {
        Ok(link) => (link.note.clone(), link),
        Err(cause) => (Some(format!("This link cannot be opened: {cause}")), Link::open("", MOST_BALLS)?),
    };
    if complaint.is_some() {
        page::replace_query(&Link::query_of(&link.worker.frame(), &link.launch.look, link.launch.speed));
    }
    let open = move |event_loop: &ActiveEventLoop| {
        let window = event_loop.create_window(Window::default_attributes().with_canvas(Some(page::canvas())));
        let window = Arc::new(window.map_err(|error| GpuError::Fault(error.to_string()))?);
        ViewerWindow::new(window, instance, surface, gpu).inspect(|_| page::ready())
    };
    let on_close =
        |ending: ExitSummary| page::fail(&format!("carom has stopped: {}", ending.fault.unwrap_or_default()));
    let event_loop = EventLoop::with_user_event().build()?;
    let sender = sender_to(&event_loop);
    let session = Session::start(link.worker, &link.launch, sender.clone())?;
    let app = App::new(session, link.launch.frames, Box::new(open), Box::new(on_close));

    complaint.into_iter().for_each(|text| sender(ViewerMessage::Notice(NoticeKind::Error, text)));
    let [announce, complain] = [NoticeKind::Info, NoticeKind::Error].map(|kind| {
        let sender = sender.clone();
        Closure::<dyn Fn(String)>::new(move |text| sender(ViewerMessage::Notice(kind, text))).into_js_value()
    });
    let open_files = move |main: String, names: Vec<String>, contents: Vec<Uint8Array>, is_draft: bool| {
        let folder = Folder::of(names.into_iter().zip(contents.iter().map(Uint8Array::to_vec)));
        sender(ViewerMessage::Open(UserFile { path: main.into(), folder, is_draft }));
    };
    let open_files = Closure::<dyn Fn(String, Vec<String>, Vec<Uint8Array>, bool)>::new(open_files).into_js_value();
    page::listen_for_files(open_files, announce, complain);
    event_loop.spawn_app(app);
    Ok(())
}
