//! `wasi:filesystem` over the job's [`Disk`], as one preopened `/`. It takes the place of wasmtime's own,
//! which would answer for a path outside the grants without the host ever hearing of it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};

use wasmtime::component::{HasData, Linker, Resource};
use wasmtime_wasi::p2::bindings::clocks::wall_clock::Datetime;
use wasmtime_wasi::p2::bindings::filesystem::preopens;
use wasmtime_wasi::p2::bindings::filesystem::types::{
    self, Advice, Descriptor, DescriptorFlags, DescriptorStat, DescriptorType, DirectoryEntry, DirectoryEntryStream,
    ErrorCode, HostDescriptor, HostDirectoryEntryStream, MetadataHashValue, NewTimestamp, OpenFlags, PathFlags,
};
use wasmtime_wasi::p2::{DynInputStream, DynOutputStream, FsError, FsResult};

use super::file_streams::{CHUNK, FileStream};
use super::instance::State;
use crate::disk::{Disk, Entry, Handle, Opening, Stat};

pub(super) fn add_to_linker(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    preopens::add_to_linker::<State, Files<'static>>(linker, |state| Files(state))?;
    types::add_to_linker::<State, Files<'static>>(linker, |state| Files(state))
}

struct Files<'a>(&'a mut State);

impl HasData for Files<'static> {
    type Data<'a> = Files<'a>;
}

/// What a descriptor stands for. Its resource has this type in the table, and WASI's type on the wire.
struct Open {
    path: String,
    /// None for a folder.
    file: Option<Handle>,
    flags: DescriptorFlags,
}

type Listing = std::vec::IntoIter<(String, Entry)>;
type Fd = Resource<Descriptor>;

fn code(error: &io::Error) -> ErrorCode {
    match error.kind() {
        ErrorKind::PermissionDenied => ErrorCode::Access,
        ErrorKind::IsADirectory => ErrorCode::IsDirectory,
        ErrorKind::NotADirectory => ErrorCode::NotDirectory,
        ErrorKind::DirectoryNotEmpty => ErrorCode::NotEmpty,
        ErrorKind::StorageFull => ErrorCode::InsufficientSpace,
        ErrorKind::CrossesDevices => ErrorCode::CrossDevice,
        ErrorKind::InvalidFilename => ErrorCode::NameTooLong,
        ErrorKind::Unsupported => ErrorCode::Unsupported,
        _ => error.into(),
    }
}

fn wasi<T>(done: io::Result<T>) -> FsResult<T> {
    done.map_err(|error| code(&error).into())
}

fn kind(directory: bool) -> DescriptorType {
    if directory { DescriptorType::Directory } else { DescriptorType::RegularFile }
}

fn described(stat: Stat) -> DescriptorStat {
    let since = stat.modified.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    let since = since.unwrap_or(Stat::UNDATED);
    let time = Some(Datetime { seconds: since.as_secs(), nanoseconds: since.subsec_nanos() });
    DescriptorStat {
        type_: if stat.special { DescriptorType::Unknown } else { kind(stat.directory) },
        link_count: 1,
        size: stat.size,
        data_access_timestamp: time,
        data_modification_timestamp: time,
        status_change_timestamp: time,
    }
}

/// A real file can have several names. What lies in memory has one.
fn identity(real: Option<(u64, u64)>, path: &str) -> MetadataHashValue {
    let mut hasher = DefaultHasher::new();
    real.ok_or(path).hash(&mut hasher);
    MetadataHashValue { lower: hasher.finish(), upper: 0 }
}

impl Files<'_> {
    fn disk(&self) -> &Disk {
        &self.0.host.disk
    }

    fn open(&self, fd: &Fd) -> FsResult<&Open> {
        Ok(self.0.table.get(&Resource::<Open>::new_borrow(fd.rep()))?)
    }

    fn join(&self, fd: &Fd, path: &str) -> FsResult<String> {
        let path =
            self.disk().resolve(&format!("{}/{path}", self.open(fd)?.path)).map_err(|_| ErrorCode::Unsupported)?;
        if let Some(readings) = &self.0.readings {
            readings.note_path(&path);
        }
        Ok(path)
    }

    fn file(&self, fd: &Fd, needs: DescriptorFlags) -> FsResult<Handle> {
        let open = self.open(fd)?;
        let file = open.file.clone().ok_or(ErrorCode::IsDirectory)?;
        if open.flags.contains(needs) { Ok(file) } else { Err(ErrorCode::BadDescriptor.into()) }
    }

    /// The time of the last access is not kept.
    fn date(&self, path: &str, modified: NewTimestamp) -> FsResult<()> {
        wasi(match modified {
            NewTimestamp::NoChange => self.disk().stat(path).map(std::mem::drop),
            NewTimestamp::Now => self.disk().set_modified(path, None),
            NewTimestamp::Timestamp(time) => {
                let time = std::time::UNIX_EPOCH
                    .checked_add(std::time::Duration::new(time.seconds.min(1 << 40), time.nanoseconds));
                self.disk().set_modified(path, Some(time.ok_or(ErrorCode::Invalid)?))
            }
        })
    }

    fn keep<T: Send + 'static, Wire: 'static>(&mut self, value: T) -> FsResult<Resource<Wire>> {
        let kept = self.0.table.push(value).map_err(|_| ErrorCode::InsufficientMemory)?;
        Ok(Resource::new_own(kept.rep()))
    }

    fn writer(&mut self, fd: &Fd, offset: Option<u64>) -> FsResult<Resource<DynOutputStream>> {
        let stream: DynOutputStream = Box::new(FileStream::writing(self.file(fd, DescriptorFlags::WRITE)?, offset));
        self.keep(stream)
    }
}

impl preopens::Host for Files<'_> {
    fn get_directories(&mut self) -> wasmtime::Result<Vec<(Fd, String)>> {
        let root = self.0.table.push(Open {
            path: "/".to_owned(),
            file: None,
            flags: DescriptorFlags::READ | DescriptorFlags::MUTATE_DIRECTORY,
        })?;
        Ok(vec![(Resource::new_own(root.rep()), "/".to_owned())])
    }
}

impl types::Host for Files<'_> {
    fn convert_error_code(&mut self, error: FsError) -> wasmtime::Result<ErrorCode> {
        error.downcast()
    }

    fn filesystem_error_code(&mut self, error: Resource<wasmtime::Error>) -> wasmtime::Result<Option<ErrorCode>> {
        Ok(self.0.table.get(&error)?.downcast_ref().map(code))
    }
}

impl HostDescriptor for Files<'_> {
    async fn open_at(
        &mut self,
        fd: Fd,
        links: PathFlags,
        path: String,
        how: OpenFlags,
        flags: DescriptorFlags,
    ) -> FsResult<Fd> {
        let path = self.join(&fd, &path)?;
        if !links.contains(PathFlags::SYMLINK_FOLLOW) && self.disk().link_target(&path).is_some() {
            return Err(ErrorCode::Loop.into());
        }
        let opening = Opening {
            write: flags.contains(DescriptorFlags::WRITE),
            create: how.contains(OpenFlags::CREATE),
            exclusive: how.contains(OpenFlags::EXCLUSIVE),
            truncate: how.contains(OpenFlags::TRUNCATE),
        };
        let disk = self.0.host.disk.clone();
        wasi(disk.prepare_open(&path, opening).await)?;
        let file = match how.contains(OpenFlags::DIRECTORY) {
            true if wasi(self.disk().stat_folder(&path))?.directory => None,
            true => return Err(ErrorCode::NotDirectory.into()),
            false => match self.disk().open(&path, opening) {
                Err(error) if error.kind() == ErrorKind::IsADirectory && !opening.write => None,
                opened => Some(wasi(opened)?),
            },
        };
        self.keep(Open { path, file, flags })
    }

    fn drop(&mut self, fd: Fd) -> wasmtime::Result<()> {
        self.0.table.delete(Resource::<Open>::new_own(fd.rep()))?;
        Ok(())
    }

    fn read_via_stream(&mut self, fd: Fd, offset: u64) -> FsResult<Resource<DynInputStream>> {
        let stream: DynInputStream = Box::new(FileStream::reading(self.file(&fd, DescriptorFlags::READ)?, offset));
        self.keep(stream)
    }

    fn write_via_stream(&mut self, fd: Fd, offset: u64) -> FsResult<Resource<DynOutputStream>> {
        self.writer(&fd, Some(offset))
    }

    fn append_via_stream(&mut self, fd: Fd) -> FsResult<Resource<DynOutputStream>> {
        self.writer(&fd, None)
    }

    async fn read(&mut self, fd: Fd, length: u64, offset: u64) -> FsResult<(Vec<u8>, bool)> {
        let bytes = wasi(self.file(&fd, DescriptorFlags::READ)?.read_at(offset, length.min(CHUNK as u64) as usize))?;
        Ok((bytes.to_vec(), bytes.is_empty()))
    }

    async fn write(&mut self, fd: Fd, bytes: Vec<u8>, offset: u64) -> FsResult<u64> {
        let file = self.file(&fd, DescriptorFlags::WRITE)?;
        wasi(file.prepare_write().await.and_then(|()| file.write_at(Some(offset), &bytes))).map(|()| bytes.len() as u64)
    }

    async fn set_size(&mut self, fd: Fd, size: u64) -> FsResult<()> {
        let file = self.file(&fd, DescriptorFlags::WRITE)?;
        wasi(file.prepare_write().await.and_then(|()| file.resize(size)))
    }

    async fn get_flags(&mut self, fd: Fd) -> FsResult<DescriptorFlags> {
        Ok(self.open(&fd)?.flags)
    }

    async fn get_type(&mut self, fd: Fd) -> FsResult<DescriptorType> {
        Ok(kind(self.open(&fd)?.file.is_none()))
    }

    async fn stat(&mut self, fd: Fd) -> FsResult<DescriptorStat> {
        wasi(self.open(&fd)?.file.as_ref().map_or(Ok(Stat::FOLDER), Handle::stat)).map(described)
    }

    async fn stat_at(&mut self, fd: Fd, flags: PathFlags, path: String) -> FsResult<DescriptorStat> {
        let path = self.join(&fd, &path)?;
        if !flags.contains(PathFlags::SYMLINK_FOLLOW) && self.disk().link_target(&path).is_some() {
            return Ok(DescriptorStat { type_: DescriptorType::SymbolicLink, ..described(Stat::file(0)) });
        }
        wasi(self.disk().stat(&path)).map(described)
    }

    async fn read_directory(&mut self, fd: Fd) -> FsResult<Resource<DirectoryEntryStream>> {
        let listing: Listing = wasi(self.disk().list(&self.open(&fd)?.path))?.into_iter();
        self.keep(listing)
    }

    async fn create_directory_at(&mut self, fd: Fd, path: String) -> FsResult<()> {
        wasi(self.disk().make_folder(&self.join(&fd, &path)?))
    }

    async fn remove_directory_at(&mut self, fd: Fd, path: String) -> FsResult<()> {
        wasi(self.disk().remove(&self.join(&fd, &path)?, Some(true)))
    }

    async fn unlink_file_at(&mut self, fd: Fd, path: String) -> FsResult<()> {
        if path.ends_with('/') {
            return Err(ErrorCode::NotDirectory.into());
        }
        wasi(self.disk().remove(&self.join(&fd, &path)?, Some(false)))
    }

    async fn rename_at(&mut self, fd: Fd, from: String, other: Fd, to: String) -> FsResult<()> {
        wasi(self.disk().rename(&self.join(&fd, &from)?, &self.join(&other, &to)?))
    }

    async fn is_same_object(&mut self, a: Fd, b: Fd) -> wasmtime::Result<bool> {
        Ok(self.metadata_hash(a).await?.lower == self.metadata_hash(b).await?.lower)
    }

    async fn metadata_hash(&mut self, fd: Fd) -> FsResult<MetadataHashValue> {
        let Open { path, file, .. } = self.open(&fd)?;
        Ok(identity(file.as_ref().map_or_else(|| self.disk().identity(path), Handle::identity), path))
    }

    /// The guest's libc never asks for a link to be followed here, even for `stat`, so it always is.
    async fn metadata_hash_at(&mut self, fd: Fd, _: PathFlags, path: String) -> FsResult<MetadataHashValue> {
        let path = self.join(&fd, &path)?;
        Ok(identity(self.disk().identity(&path), &path))
    }

    async fn sync(&mut self, fd: Fd) -> FsResult<()> {
        wasi(self.open(&fd)?.file.as_ref().map_or(Ok(()), Handle::sync))
    }

    async fn sync_data(&mut self, fd: Fd) -> FsResult<()> {
        self.sync(fd).await
    }

    // Links are followed where they stay inside a grant, but a tool makes none.

    async fn readlink_at(&mut self, fd: Fd, path: String) -> FsResult<String> {
        let path = self.join(&fd, &path)?;
        match self.disk().link_target(&path) {
            Some(target) => Ok(target),
            None => wasi(self.disk().stat(&path)).and(Err(ErrorCode::Invalid.into())),
        }
    }

    async fn link_at(&mut self, _: Fd, _: PathFlags, _: String, _: Fd, _: String) -> FsResult<()> {
        Err(ErrorCode::Unsupported.into())
    }

    async fn symlink_at(&mut self, _: Fd, _: String, _: String) -> FsResult<()> {
        Err(ErrorCode::Unsupported.into())
    }

    async fn advise(&mut self, _: Fd, _: u64, _: u64, _: Advice) -> FsResult<()> {
        Ok(())
    }

    async fn set_times(&mut self, fd: Fd, _: NewTimestamp, modified: NewTimestamp) -> FsResult<()> {
        self.date(&self.open(&fd)?.path, modified)
    }

    async fn set_times_at(
        &mut self,
        fd: Fd,
        _: PathFlags,
        path: String,
        _: NewTimestamp,
        modified: NewTimestamp,
    ) -> FsResult<()> {
        self.date(&self.join(&fd, &path)?, modified)
    }
}

impl HostDirectoryEntryStream for Files<'_> {
    async fn read_directory_entry(
        &mut self,
        stream: Resource<DirectoryEntryStream>,
    ) -> FsResult<Option<DirectoryEntry>> {
        let next = self.0.table.get_mut(&Resource::<Listing>::new_borrow(stream.rep()))?.next();
        let described = |entry| match entry {
            Entry::File => DescriptorType::RegularFile,
            Entry::Folder => DescriptorType::Directory,
            Entry::Link => DescriptorType::SymbolicLink,
            Entry::Other => DescriptorType::Unknown,
        };
        Ok(next.map(|(name, entry)| DirectoryEntry { type_: described(entry), name }))
    }

    fn drop(&mut self, stream: Resource<DirectoryEntryStream>) -> wasmtime::Result<()> {
        self.0.table.delete(Resource::<Listing>::new_own(stream.rep())).map(std::mem::drop).map_err(Into::into)
    }
}
