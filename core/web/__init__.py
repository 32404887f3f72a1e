"""What pages and the admin share: replies, forms, paging, sessions and addresses."""
