//! An address that leads to one database and later to another, as a name does in a failover.

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicU16, Ordering::SeqCst},
    },
    thread,
};

pub struct Relay {
    pub port: u16,
    target: Arc<AtomicU16>,
}

impl Relay {
    pub fn to(port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay =
            Self { port: listener.local_addr().unwrap().port(), target: Arc::new(port.into()) };
        let target = Arc::clone(&relay.target);
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let port = target.load(SeqCst);
                let Ok(server) = TcpStream::connect(("127.0.0.1", port)) else { continue };
                let back = (server.try_clone().unwrap(), client.try_clone().unwrap());
                for (from, to) in [(client, server), back] {
                    let target = Arc::clone(&target);
                    thread::spawn(move || pass_on(from, to, || target.load(SeqCst) == port));
                }
            }
        });
        relay
    }

    /// The connections to the last target fall silent and stay open, as when a machine loses power.
    pub fn switch_to(&self, port: u16) {
        self.target.store(port, SeqCst);
    }
}

fn pass_on(mut from: TcpStream, mut to: TcpStream, is_current: impl Fn() -> bool) {
    let mut bytes = vec![0; 1 << 16];
    _ = to.set_nodelay(true);
    while let Ok(count @ 1..) = from.read(&mut bytes) {
        if is_current() {
            _ = to.write_all(&bytes[..count]);
        }
    }
    if is_current() {
        _ = to.shutdown(Shutdown::Both);
    }
}
