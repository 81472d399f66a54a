//! A confined process that has made a native tool's imports, and forks for each call. It has no grants, and never sees
//! a tool's code or arguments. `toolcrib_runner/forking.py` is its other half.
//!
//! Packages' code has run in it, so nothing rests on its word. It cannot mount: the host builds each call's root folder
//! from outside, and hands that to the child.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use parking_lot::Mutex;
use rustix::net::sockopt::{Timeout, set_socket_timeout};
use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, SocketFlags, SocketType, recvmsg, sendmsg, socketpair,
};
use serde_json::{Value, json};

use super::child::Plan;
use super::forked_root;
use super::tree::Tree;
use crate::preloading::{self, Conditions, Report};

const LONGEST_MESSAGE: usize = 200 << 10;
const MOST_DESCRIPTORS: usize = 5;
const CHILD_TIMEOUT: Duration = Duration::from_secs(10);

/// One end of a pair of sockets, which carries JSON and open files.
pub(super) struct Channel(OwnedFd);

impl Channel {
    /// With the other end. A read or a write that takes longer than `timeout` fails.
    fn new(timeout: Duration) -> io::Result<(Self, OwnedFd)> {
        let (own, other) = socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        set_socket_timeout(&own, Timeout::Recv, Some(timeout))?;
        set_socket_timeout(&own, Timeout::Send, Some(timeout))?;
        Ok((Self(own), other))
    }

    fn send(&self, message: &Value, files: &[BorrowedFd]) -> io::Result<()> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(files));
        sendmsg(&self.0, &[IoSlice::new(message.to_string().as_bytes())], &mut attached, SendFlags::NOSIGNAL)?;
        Ok(())
    }

    /// A message, and the file that came with it, if one did.
    fn receive(&self) -> io::Result<(Value, Option<OwnedFd>)> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let (mut attached, mut bytes) = (RecvAncillaryBuffer::new(&mut space), vec![0; LONGEST_MESSAGE]);
        let length =
            recvmsg(&self.0, &mut [IoSliceMut::new(&mut bytes)], &mut attached, RecvFlags::CMSG_CLOEXEC)?.bytes;
        let file = attached.drain().find_map(|message| match message {
            RecvAncillaryMessage::ScmRights(mut files) => files.next(),
            _ => None,
        });
        Ok((serde_json::from_slice(&bytes[..length])?, file))
    }
}

pub(in crate::native) struct ForkServer {
    channel: Channel,
    /// The child that has been forked for the next call.
    waiting: Mutex<Option<Channel>>,
    pub conditions: Conditions,
    /// Every child ends with it.
    tree: Tree,
}

/// A server, or the number of imports that one could make.
pub(super) enum Start {
    Ready(ForkServer),
    OnlyFirst(usize),
}

impl ForkServer {
    pub(super) async fn start(plan: Plan, job: Value, imports: usize) -> io::Result<Start> {
        let (channel, theirs) = Channel::new(preloading::TIMEOUT)?;
        let (output, their_output) = io::pipe()?;
        let tree = Tree::start(plan, [theirs, their_output.try_clone()?.into(), their_output.into()]).await?;
        let ask = move || {
            channel.send(&job, &[])?;
            let report: Report = serde_json::from_value(channel.receive()?.0)?;
            Ok::<_, io::Error>((channel, report))
        };
        let (channel, report) = tokio::task::spawn_blocking(ask).await??;
        // What an import prints belongs in each call's logs.
        let has_printed = rustix::io::ioctl_fionread(&output)? > 0;
        Ok(match report.fit {
            fit if fit < imports => Start::OnlyFirst(fit),
            _ if has_printed || !report.loaded => Start::OnlyFirst(0),
            _ => Start::Ready(Self { channel, waiting: Mutex::default(), conditions: report.conditions, tree }),
        })
    }

    fn fork(&self) -> io::Result<Channel> {
        let (channel, theirs) = Channel::new(CHILD_TIMEOUT)?;
        self.channel.send(&json!("fork"), &[theirs.as_fd()])?;
        Ok(channel)
    }

    /// The waiting child, or a new one. Its successor is forked while this one is being confined.
    fn take_child(&self) -> io::Result<Channel> {
        let mut waiting = self.waiting.lock();
        let child = waiting.take().map_or_else(|| self.fork(), Ok)?;
        // If this fails, so does the next call's own attempt, which then starts a process anew.
        *waiting = self.fork().ok();
        Ok(child)
    }

    /// A child that is confined as `plan` says, and reads its job from the first of `streams`. This blocks.
    pub(super) fn spawn(self: std::sync::Arc<Self>, plan: &Plan, streams: &[OwnedFd; 3]) -> io::Result<Tree> {
        let channel = self.take_child()?;
        let process = channel.receive()?.1.ok_or(io::ErrorKind::InvalidData)?;
        let tree = Tree::forked(process.try_clone()?, &self.tree, self.clone())?;
        let [mounts, rules] = forked_root::prepare(plan, process.as_fd())?;
        let files: Vec<BorrowedFd> = streams.iter().chain([&mounts, &rules]).map(AsFd::as_fd).collect();
        channel.send(&plan.last_steps(), &files)?;
        channel.receive()?;
        Ok(tree)
    }
}
