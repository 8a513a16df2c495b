//! The deflater against zlib's inflater, and compressed messages through the WebSocket library.

use fastrand::Rng;
use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress};
use futures_util::StreamExt;
use tickpit_websocket::{
    Agreement, DeflateAsBinary, Deflater, FramePosition, InflateError, Inflater,
};
use tokio::io::{AsyncWriteExt, duplex};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Message,
        protocol::{
            Role,
            frame::{
                Frame,
                coding::{Data, OpCode},
            },
        },
    },
};

/// The last message with a few changes, or now and then something else of any length.
fn next_message(rng: &mut Rng, last: &[u8]) -> Vec<u8> {
    let length = [0, 1, 7, 258, 259, 260, 261, 517, 3000, 17_000, 40_000, 70_000][rng.usize(..12)];
    match rng.u8(..12) {
        0 => vec![rng.u8(..); length],
        1 => (0..length).map(|_| rng.u8(..)).collect(),
        2 => (0..length / 8)
            .flat_map(|_| format!(r#"{{"x":{}}},"#, rng.u8(..)).into_bytes())
            .collect(),
        _ => {
            let mut message = last.to_vec();
            for _ in 0..rng.usize(..20) {
                let at = rng.usize(..=message.len());
                let end = message.len().min(at + rng.usize(..4));
                message.splice(at..end, (0..rng.usize(..4)).map(|_| rng.u8(b'0'..=b'9')));
            }
            message
        }
    }
}

fn compressed(deflater: &mut Deflater, message: &[u8]) -> Vec<u8> {
    let (mut payload, (start, end)) = (Vec::new(), message.split_at(message.len() / 3));
    deflater.compress(&[start, end], &mut payload);
    payload
}

#[test]
fn any_stream_of_messages_is_read_back_by_a_reader_with_the_window_that_it_asked_for() {
    for (seed, window_bits, keeps_context) in
        [(1, 15, true), (2, 15, true), (3, 9, true), (4, 12, true), (5, 15, false)]
    {
        let (mut rng, mut deflater) =
            (Rng::with_seed(seed), Deflater::new(window_bits, keeps_context));
        let (mut zlib, mut ours) =
            (Decompress::new_with_window_bits(false, window_bits), Inflater::default());
        let mut message = Vec::new();
        for _ in 0..300 {
            message = next_message(&mut rng, &message);
            let payload = compressed(&mut deflater, &message);
            if !keeps_context {
                zlib.reset(false);
            }
            let mut read = Vec::with_capacity(message.len() + 1);
            zlib.decompress_vec(
                &[&payload[..], &[0, 0, 255, 255]].concat(),
                &mut read,
                FlushDecompress::Sync,
            )
            .unwrap();
            assert!(
                read == message && ours.inflate(&payload, message.len()).unwrap() == message,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn no_copy_reaches_past_a_small_window() {
    let mut rng = Rng::with_seed(1);
    let noise = Vec::from_iter((0..600).map(|_| rng.u8(b'a'..=b'z')));
    let second_length = |offer: &str| {
        let mut deflater = Agreement::with(offer).unwrap().deflater();
        [(); 2].map(|()| compressed(&mut deflater, &noise).len())[1]
    };
    assert!(second_length("permessage-deflate; server_max_window_bits=10") < 50);
    assert!(second_length("permessage-deflate; server_max_window_bits=9") > 500);
    assert!(second_length("permessage-deflate; server_no_context_takeover") > 500);
}

#[test]
fn the_first_offer_that_can_be_met_is_taken() {
    let reply = |offers| Agreement::with(offers).map(Agreement::reply);
    let usual = "permessage-deflate; client_no_context_takeover";
    assert_eq!(reply("permessage-deflate; client_max_window_bits").unwrap(), usual);
    assert_eq!(
        reply(
            r#"x-webkit, permessage-deflate; magic, permessage-deflate;server_max_window_bits="10""#
        )
        .unwrap(),
        format!("{usual}; server_max_window_bits=10")
    );
    for offers in [
        "",
        "deflate-frame",
        "permessage-deflate; server_max_window_bits=16",
        "permessage-deflate; server_max_window_bits",
    ] {
        assert_eq!(reply(offers), None, "{offers}");
    }
}

#[test]
fn a_message_that_inflates_past_the_limit_or_not_at_all_is_refused() {
    let bomb = compressed(&mut Deflater::new(15, true), &vec![b' '; 1 << 20]);
    assert_eq!(Inflater::default().inflate(&bomb, 16 << 10), Err(InflateError::TooLong));
    assert_eq!(Inflater::default().inflate(&[0xff; 9], 100), Err(InflateError::Invalid));
    let (mut last_block, mut inflater) = (Vec::with_capacity(64), Inflater::default());
    Compress::new(Compression::fast(), false)
        .compress_vec(b"whole", &mut last_block, FlushCompress::Finish)
        .unwrap();
    assert_eq!([(); 2].map(|()| inflater.inflate(&last_block, 5).unwrap()), [b"whole"; 2]);
}

/// A server inflates the messages of all its clients with one inflater.
#[test]
fn after_a_reset_no_message_can_copy_from_an_earlier_one() {
    let (mut deflater, mut inflater) = (Deflater::new(15, true), Inflater::default());
    let [first, again] = [(); 2].map(|()| compressed(&mut deflater, b"another player's command"));
    assert!(inflater.inflate(&first, 100).is_ok());
    inflater.reset();
    assert_eq!(inflater.inflate(&again, 100), Err(InflateError::Invalid));
}

#[tokio::test]
async fn a_compressed_message_comes_out_as_binary_however_it_is_cut() {
    let (payload, mut bytes) = (compressed(&mut Deflater::new(15, true), &[0xc1; 300]), Vec::new());
    let mut first = Frame::message(payload[..2].to_vec(), OpCode::Data(Data::Text), false);
    first.header_mut().rsv1 = true;
    let rest = Frame::message(payload[2..].to_vec(), OpCode::Data(Data::Continue), true);
    let plain = Frame::message("A".repeat(200), OpCode::Data(Data::Text), true);
    [plain, first, Frame::pong(vec![0xc1]), rest]
        .into_iter()
        .for_each(|it| it.format(&mut bytes).unwrap());
    for piece_bytes in [1, 3, 4096] {
        let ((mut far, near), bytes) = (duplex(piece_bytes), bytes.clone());
        tokio::spawn(async move { far.write_all(&bytes).await });
        let near = DeflateAsBinary::after_handshake(near, true, &mut []);
        let socket = WebSocketStream::from_raw_socket(near, Role::Client, None).await;
        let messages: Vec<_> = socket.take(3).map(Result::unwrap).collect().await;
        assert_eq!(
            messages,
            [
                Message::text("A".repeat(200)),
                Message::Pong(vec![0xc1].into()),
                Message::binary(payload.clone())
            ]
        );
    }
}

#[test]
fn the_ends_of_frames_are_found_however_the_bytes_come() {
    let (mut bytes, mut ends) = (Vec::new(), Vec::new());
    for length in [0, 1, 125, 126, 70_000, 3] {
        Frame::pong(vec![0x81; length]).format(&mut bytes).unwrap();
        ends.push(bytes.len());
    }
    for size in [1, 2, 7, 4096] {
        let (mut position, mut passed) = (FramePosition::default(), 0);
        for chunk in bytes.chunks(size) {
            position.pass(chunk);
            passed += chunk.len();
            assert_eq!(position.is_between_frames(), ends.contains(&passed), "{size}: {passed}");
        }
    }
}
