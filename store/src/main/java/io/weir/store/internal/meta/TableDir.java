package io.weir.store.internal.meta;

import io.weir.store.api.At;
import io.weir.store.api.Env;
import io.weir.store.api.Storage;
import io.weir.store.api.WeirException;
import io.weir.store.internal.file.DataFile;
import io.weir.store.internal.file.Deletions;
import io.weir.store.internal.file.VectorCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;

/** One table's folder. Thread-safe. */
public final class TableDir {
    /** Further behind than this, reading the latest snapshot whole is cheaper than catching up. */
    private static final int MAX_CATCH_UP = 32;

    private final Env env;
    private final String folder;
    private final String name;
    private final TableFiles files;
    private final Schemas schemas;
    private final SnapshotLog snapshots;
    private final Manifests manifests;
    private final Partitions partitions;
    private final Version empty;

    /** Any of the table's schemas will do, as partition columns never change. */
    private TableDir(Env env, String folder, String name, TableFiles files, Schemas schemas, TableSchema schema) {
        this.env = env;
        this.folder = folder;
        this.name = name;
        this.files = files;
        this.schemas = schemas;
        this.snapshots = new SnapshotLog(files, name);
        this.manifests = new Manifests(files);
        this.partitions = new Partitions(schema);
        this.empty = Version.empty(schema.partitionFields());
    }

    /**
     * Creates a table by writing its first schema.
     *
     * @throws WeirException INVALID if it exists
     */
    public static TableDir create(Storage storage, Env env, String folder, String name, TableSchema schema) {
        TableFiles files = new TableFiles(storage, folder, env.random());
        Schemas schemas = new Schemas(files, env.clock());
        if (!schemas.publish(schema)) {
            throw new WeirException(
                    WeirException.Kind.INVALID,
                    "Cannot create the table %s: it already exists. Use it, or choose another name.".formatted(name));
        }
        return new TableDir(env, folder, name, files, schemas, schema);
    }

    public static Optional<TableDir> open(Storage storage, Env env, String folder, String name) {
        TableFiles files = new TableFiles(storage, folder, env.random());
        Schemas schemas = new Schemas(files, env.clock());
        return schemas.findLatest().map(schema -> new TableDir(env, folder, name, files, schemas, schema));
    }

    public Storage storage() {
        return files.storage();
    }

    public Env env() {
        return env;
    }

    public String name() {
        return name;
    }

    public String folder() {
        return folder;
    }

    public TableFiles files() {
        return files;
    }

    public Schemas schemas() {
        return schemas;
    }

    public SnapshotLog snapshots() {
        return snapshots;
    }

    public Manifests manifests() {
        return manifests;
    }

    public ConsumerFiles consumers() {
        return new ConsumerFiles(files);
    }

    /** The path in the warehouse of a data or changelog file. */
    public String dataPath(BucketId bucket, String fileName) {
        String partition = partitions.folder(bucket.partition());
        return files.path((partition.isEmpty() ? "" : partition + "/") + "bucket-" + bucket.bucket() + "/" + fileName);
    }

    public String indexPath(String fileName) {
        return files.path("index/" + fileName);
    }

    /** The positions of a live file's rows that no longer count. The caller owns the bitmap. */
    public RoaringBitmap deletedRows(DataFile file) {
        Deletions where = file.deletions();
        return where == null ? new RoaringBitmap() : VectorCodec.read(storage(), indexPath(where.indexFile()), where);
    }

    /** A name that no file of the table has had, as in {@code newName("data", ".parquet")}. */
    public String newName(String prefix, String suffix) {
        return files.newName(prefix, suffix);
    }

    /** The files of the snapshot that {@link SnapshotLog#find} finds; none, with id 0, if that is empty. */
    public Version version(At at) {
        Optional<SnapshotFile> snapshot = snapshots.find(at);
        while (true) {
            try {
                return snapshot.map(this::version).orElse(empty);
            } catch (WeirException e) {
                // Expiry may have overtaken the read. If so, the name now stands for another snapshot, or for none.
                Optional<SnapshotFile> again = e.kind() == WeirException.Kind.CORRUPT ? snapshots.find(at) : snapshot;
                if (again.equals(snapshot)) {
                    throw e;
                }
                snapshot = again;
            }
        }
    }

    /** The table before its first snapshot. */
    public Version emptyVersion() {
        return empty;
    }

    public Version version(SnapshotFile snapshot) {
        List<ManifestFile> all = new ArrayList<>(manifests.list(snapshot.lists().base()));
        all.addAll(manifests.list(snapshot.lists().delta()));
        return empty.advance(snapshot, all, manifests.entries(all), manifests.indexes(snapshot));
    }

    /** The latest version. If that is {@code known}, it costs two probes and is the same object. */
    public Version refresh(Version known) {
        if (known.id() == 0) {
            Version latest = version(At.LATEST);
            return latest.id() == 0 ? known : latest;
        }
        List<SnapshotFile> newer = new ArrayList<>();
        Optional<SnapshotFile> next = snapshots.get(known.id() + 1);
        while (next.isPresent() && newer.size() < MAX_CATCH_UP) {
            newer.add(next.get());
            next = snapshots.get(next.get().id() + 1);
        }
        // Checked last: while the known snapshot stands, no later one has expired or belongs to another history. It may
        // only seem to stand, if a late request has created it again, and then a notice of its expiry is there.
        if (next.isPresent()
                || !snapshots.contains(known.snapshot().orElseThrow())
                || (!newer.isEmpty() && snapshots.notices().mayCover(known.id()))) {
            return version(At.LATEST);
        }
        try {
            return newer.isEmpty() ? known : catchUp(known, newer);
        } catch (WeirException e) {
            if (e.kind() != WeirException.Kind.CORRUPT) {
                throw e;
            }
            return version(At.LATEST);
        }
    }

    private Version catchUp(Version known, List<SnapshotFile> newer) {
        List<ManifestEntry> changes = new ArrayList<>();
        List<ManifestFile> delta = List.of();
        for (SnapshotFile snapshot : newer) {
            delta = manifests.list(snapshot.lists().delta());
            changes.addAll(manifests.entries(delta));
        }
        SnapshotFile last = newer.get(newer.size() - 1);
        List<ManifestFile> all = new ArrayList<>(manifests.list(last.lists().base()));
        all.addAll(delta);
        boolean sameIndexes = Objects.equals(
                last.indexManifest(), known.snapshot().orElseThrow().indexManifest());
        return known.advance(last, all, changes, sameIndexes ? known.indexes() : manifests.indexes(last));
    }
}
