name: Decision rule report
description: A rule from isoroc, and its performance on held-out data.
create_dir: false
